# Kimi K2 (arXiv 2507.20534): DeepSeek-V3's layers with half the heads and more experts.
base: deepseek-v3
heads: 64
vocab: 163840
dense_layers: 1
experts: 384
nodes_per_token: 0
