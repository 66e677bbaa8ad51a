# Olmo 3.1 32B, from its config.json: 32,233,522,176 parameters.
layers: 64
hidden: 5120
heads: 40
vocab: 100278
kv_heads: 8
ffn: 27648
gated: true
qk_norm: full
window: 4096
full_attention_every: 4
