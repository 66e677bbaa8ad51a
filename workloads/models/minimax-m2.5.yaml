# MiniMax-M2.5, from its config.json: 228,689,748,992 parameters.
layers: 62
hidden: 3072
heads: 48
vocab: 200064
kv_heads: 8
head_dim: 128
ffn: 1536
gated: true
qk_norm: full
experts: 256
experts_per_token: 8
