# Qwen3-Coder 480B-A35B, from its config.json: 480,154,875,392 parameters.
base: qwen3-30b-a3b
layers: 62
hidden: 6144
heads: 96
kv_heads: 8
ffn: 8192
experts: 160
expert_ffn: 2560
