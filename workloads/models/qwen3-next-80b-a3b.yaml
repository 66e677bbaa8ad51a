# Qwen3-Next 80B-A3B, from its config.json: 79,674,391,296 parameters.
layers: 48
hidden: 2048
heads: 16
vocab: 151936
kv_heads: 2
head_dim: 256
ffn: 5120
gated: true
qk_norm: head
attention_gate: full
linear_attention: {heads: 32, key_heads: 16, key_dim: 128, value_dim: 128, convolution: 4}
experts: 512
experts_per_token: 10
expert_ffn: 512
shared_expert_ffn: 512
shared_expert_gate: true
layer_kinds:
  - {repeat: 3, parts: [gated-delta-net, experts]}
  - {parts: [attention, experts]}
