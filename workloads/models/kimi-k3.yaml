# Kimi K3, from its config.json: 2,779,481,383,008 parameters, and 447,358,976 in its vision tower.
layers: 93
hidden: 7168
heads: 96
vocab: 163840
head_dim: 192
ffn: 33792
gated: true
latent: {query_rank: 1536, kv_rank: 512, rope_dim: 64, value_dim: 128}
rotary: false
experts: 896
experts_per_token: 16
expert_ffn: 3072
shared_expert_ffn: 6144
expert_latent: 3584
linear_attention: {heads: 96, key_dim: 128, value_dim: 128, convolution: 4, full_gate: true}
attention_gate: full
layer_kinds: [
  {parts: [kimi-delta-attention, mlp]}, {repeat: 2, parts: [kimi-delta-attention, experts]},
  &latent {parts: [latent-attention, experts]}, &linear {repeat: 3, parts: [kimi-delta-attention, experts]}, *latent,
  *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent, *linear,
  *latent, *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent,
  *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent, *linear, *latent, *linear,
  *latent, *linear, {repeat: 2, parts: [latent-attention, experts]}]
vision: {layers: 27, hidden: 1024, heads: 12, ffn: 4096, patch_inputs: 588, positions: 4096, merge: 4,
         projector: [4096], projector_biases: false, other_parameters: 8192, head_dim: 128, norm: rms, biases: none}
