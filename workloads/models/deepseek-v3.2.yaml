# DeepSeek-V3.2, from its config.json: 671,877,944,064 parameters.
layers: 61
hidden: 7168
heads: 128
vocab: 129280
head_dim: 192
ffn: 18432
gated: true
latent: {query_rank: 1536, kv_rank: 512, rope_dim: 64, value_dim: 128}
indexer: {heads: 64, head_dim: 128, picks: 2048}
experts: 256
experts_per_token: 8
expert_ffn: 2048
shared_expert_ffn: 2048
nodes_per_token: 4
router_bias: true
layer_kinds:
  - {repeat: 3, parts: [sparse-attention, mlp]}
  - {repeat: 58, parts: [sparse-attention, experts]}
