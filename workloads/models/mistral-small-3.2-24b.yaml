# Mistral Small 3.2, from its config.json: 23,572,403,200 parameters, and 438,958,080 in its vision tower.
layers: 40
hidden: 5120
heads: 32
vocab: 131072
kv_heads: 8
head_dim: 128
ffn: 32768
gated: true
vision: {layers: 24, hidden: 1024, heads: 16, ffn: 4096, patch_inputs: 588, gated: true, merge: 4, projector: [1024,
         5120], other_parameters: 2048}
