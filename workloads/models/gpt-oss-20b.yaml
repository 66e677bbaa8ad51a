# gpt-oss-20b, from its config.json: 20,914,757,184 parameters.
layers: 24
hidden: 2880
heads: 64
vocab: 201088
kv_heads: 8
head_dim: 64
ffn: 2880
gated: true
biases: all
attention_sinks: true
window: 128
experts: 32
experts_per_token: 4
router_bias: true
full_attention_every: 2
