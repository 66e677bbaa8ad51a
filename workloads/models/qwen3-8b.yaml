# Qwen3 8B (arXiv 2505.09388): 8,190,735,360 parameters.
base: qwen3-32b
layers: 36
hidden: 4096
heads: 32
ffn: 12288
