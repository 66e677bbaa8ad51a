# Qwen3.5 27B, from its config.json: 26,895,998,464 parameters, and 460,730,096 in its vision tower.
layers: 64
hidden: 5120
heads: 24
vocab: 248320
kv_heads: 4
head_dim: 256
ffn: 17408
gated: true
qk_norm: head
attention_gate: full
linear_attention: {heads: 48, key_heads: 16, key_dim: 128, value_dim: 128, convolution: 4}
layer_kinds:
  - {repeat: 3, parts: [gated-delta-net, mlp]}
  - {parts: [attention, mlp]}
vision: {layers: 27, hidden: 1152, heads: 16, ffn: 4304, patch_inputs: 1536, positions: 2304, merge: 4,
         projector: [4608], projector_biases: true, other_parameters: 3456}
