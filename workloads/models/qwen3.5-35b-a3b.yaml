# Qwen3.5 35B-A3B, from its config.json: 34,660,610,688 parameters, and 446,571,248 in its vision tower.
layers: 40
hidden: 2048
heads: 16
vocab: 248320
kv_heads: 2
head_dim: 256
gated: true
qk_norm: head
attention_gate: full
linear_attention: {heads: 32, key_heads: 16, key_dim: 128, value_dim: 128, convolution: 4}
experts: 256
experts_per_token: 8
expert_ffn: 512
shared_expert_ffn: 512
shared_expert_gate: true
layer_kinds:
  - {repeat: 3, parts: [gated-delta-net, experts]}
  - {parts: [attention, experts]}
vision: {layers: 27, hidden: 1152, heads: 16, ffn: 4304, patch_inputs: 1536, positions: 2304, merge: 4,
         projector: [4608], projector_biases: true, other_parameters: 3456}
