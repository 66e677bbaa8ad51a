# Step 3.7 Flash, from its config.json: 195,844,496,640 parameters, and 1,981,014,784 in its vision tower.
layers: 45
hidden: 4096
heads: 64
vocab: 128896
kv_heads: 8
head_dim: 128
ffn: 11264
gated: true
qk_norm: head
attention_gate: head
window: 512
experts: 288
experts_per_token: 8
expert_ffn: 1280
shared_expert_ffn: 1280
layer_kinds: [
  {parts: [attention, mlp]}, {repeat: 2, parts: [sliding-attention, mlp]}, {parts: [sliding-attention, experts]},
  &full {parts: [attention, experts]}, &sliding {repeat: 3, parts: [sliding-attention, experts]}, *full, *sliding,
  *full, *sliding, *full, *sliding, *full, *sliding, *full, *sliding, *full, *sliding, *full, *sliding, *full, *sliding,
  *full, *sliding, *full]
vision: {layers: 47, hidden: 1536, heads: 16, ffn: 8960, patch_inputs: 588, patches: 2704, positions: 2704, merge: 16,
         projector: [6144], other_parameters: 61498368}
