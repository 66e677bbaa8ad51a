# Qwen3 32B, from its config.json: 32,762,123,264 parameters.
layers: 64
hidden: 5120
heads: 64
vocab: 151936
kv_heads: 8
head_dim: 128
ffn: 25600
gated: true
qk_norm: head
