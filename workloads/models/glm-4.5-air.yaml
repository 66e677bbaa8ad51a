# GLM-4.5-Air, from its config.json: 106,852,245,504 parameters.
layers: 46
hidden: 4096
heads: 96
vocab: 151552
kv_heads: 8
head_dim: 128
ffn: 10944
gated: true
biases: qkv
experts: 128
experts_per_token: 8
expert_ffn: 1408
shared_expert_ffn: 1408
dense_layers: 1
