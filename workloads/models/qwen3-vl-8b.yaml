# Qwen3-VL 8B, from its config.json: 8,190,735,360 parameters, and 576,388,336 in its vision tower.
base: qwen3-8b
vision: {layers: 27, hidden: 1152, heads: 16, ffn: 4304, patch_inputs: 1536, positions: 2304, merge: 4,
         projector: [4608], projector_biases: true, other_parameters: 31104, projectors: 4}
