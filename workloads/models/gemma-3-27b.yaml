# Gemma 3 27B, from its config.json: 27,009,346,304 parameters, and 423,060,336 in its vision tower.
layers: 62
hidden: 5376
heads: 32
vocab: 262208
kv_heads: 16
head_dim: 128
ffn: 21504
tied_embeddings: true
gated: true
norms_per_layer: 4
qk_norm: head
window: 1024
full_attention_every: 6
vision: {layers: 27, hidden: 1152, heads: 16, ffn: 4304, patch_inputs: 588, patches: 4096, positions: 4096, merge: 16,
         pools: true, other_parameters: 4608}
