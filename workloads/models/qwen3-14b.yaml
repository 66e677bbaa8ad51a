# Qwen3 14B (arXiv 2505.09388): 14,768,307,200 parameters.
base: qwen3-32b
layers: 40
heads: 40
ffn: 17408
