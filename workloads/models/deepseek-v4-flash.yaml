# DeepSeek-V4-Flash, from its config.json: 284,332,230,231 parameters.
layers: 43
hidden: 4096
heads: 64
vocab: 129280
kv_heads: 1
head_dim: 512
gated: true
window: 128
residual_streams: 4
compressed: {query_rank: 1024, output_groups: 8, output_rank: 1024}
mtp_parts: [uncompressed-attention, experts]
experts: 256
experts_per_token: 6
expert_ffn: 2048
shared_expert_ffn: 2048
indexer: {heads: 64, head_dim: 128, picks: 512}
layer_kinds: [
  {repeat: 2, parts: [uncompressed-attention, experts]}, &sparse {parts: [compressed-sparse-attention, experts]},
  &pooled {parts: [compressed-attention, experts]}, *sparse, *pooled, *sparse, *pooled, *sparse, *pooled, *sparse,
  *pooled, *sparse, *pooled, *sparse, *pooled, *sparse, *pooled, *sparse, *pooled, *sparse, *pooled, *sparse, *pooled,
  *sparse, *pooled, *sparse, *pooled, *sparse, *pooled, *sparse, *pooled, *sparse, *pooled, *sparse, *pooled, *sparse,
  *pooled, *sparse, *pooled, *sparse, *pooled, *sparse]
