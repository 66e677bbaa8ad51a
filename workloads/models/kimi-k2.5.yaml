# Kimi K2.5, from its config.json: 1,026,408,232,448 parameters, and 471,143,920 in its vision tower.
base: kimi-k2
vision: {layers: 27, hidden: 1152, heads: 16, ffn: 4304, patch_inputs: 588, positions: 4096, merge: 4,
         projector: [4608], projector_biases: true, other_parameters: 5760}
