# MiniMax-M3, from its config.json: 426,174,565,632 parameters, and 865,567,232 in its vision tower.
layers: 60
hidden: 6144
heads: 64
vocab: 200064
kv_heads: 4
head_dim: 128
ffn: 12288
gated: true
qk_norm: head
experts: 128
experts_per_token: 4
expert_ffn: 3072
shared_expert_ffn: 3072
indexer: {heads: 4, head_dim: 128, picks: 2048, block: 128}
layer_kinds:
  - {repeat: 3, parts: [attention, mlp]}
  - {repeat: 57, parts: [block-sparse-attention, experts]}
vision: {layers: 32, hidden: 1280, heads: 16, ffn: 5120, patch_inputs: 1176, merge: 4, projector: [6144, 6144, 6144],
         merge_after: 2, projector_biases: true, other_parameters: 2560}
