# Kimi Linear 48B-A3B, from its config.json: 49,122,675,072 parameters.
layers: 27
hidden: 2304
heads: 32
vocab: 163840
head_dim: 192
ffn: 9216
gated: true
latent: {kv_rank: 512, rope_dim: 64, value_dim: 128}
rotary: false
experts: 256
experts_per_token: 8
expert_ffn: 1024
shared_expert_ffn: 1024
linear_attention: {heads: 32, key_dim: 128, value_dim: 128, convolution: 4}
layer_kinds: [
  {parts: [kimi-delta-attention, mlp]}, {repeat: 2, parts: [kimi-delta-attention, experts]},
  &latent {parts: [latent-attention, experts]}, &linear {repeat: 3, parts: [kimi-delta-attention, experts]}, *latent,
  *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent]
