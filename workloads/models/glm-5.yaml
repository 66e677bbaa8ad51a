# GLM-5, from its config.json: 743,911,218,432 parameters.
layers: 78
hidden: 6144
heads: 64
vocab: 154880
head_dim: 256
ffn: 12288
gated: true
latent: {query_rank: 2048, kv_rank: 512, rope_dim: 64, value_dim: 256}
indexer: {heads: 32, head_dim: 128, picks: 2048}
experts: 256
experts_per_token: 8
expert_ffn: 2048
shared_expert_ffn: 2048
router_bias: true
layer_kinds:
  - {repeat: 3, parts: [sparse-attention, mlp]}
  - {repeat: 75, parts: [sparse-attention, experts]}
