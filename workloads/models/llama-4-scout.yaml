# Llama 4 Scout, from its config.json: 107,769,861,120 parameters, and 871,932,416 in its vision tower.
layers: 48
hidden: 5120
heads: 40
vocab: 202048
kv_heads: 8
head_dim: 128
ffn: 16384
gated: true
qk_norm: unweighted
experts: 16
experts_per_token: 1
expert_ffn: 8192
shared_expert_ffn: 8192
window: 8192
layer_kinds:
  - {repeat: 3, parts: [chunked-attention, experts]}
  - {parts: [attention, experts]}
vision: {layers: 34, hidden: 1408, heads: 16, ffn: 5632, patch_inputs: 588, patches: 576, positions: 578, merge: 4,
         projector: [4096, 4096], other_parameters: 5632}
