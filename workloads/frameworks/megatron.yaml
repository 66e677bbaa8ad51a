# Megatron-Core with Transformer Engine, a distributed optimizer, and overlapped reductions and gathers.
base: pytorch
launcher: megatron
supports:
  tensor: true
  sequence_parallel: true
  context: true
  expert: true
  hybrid_sharding: true
  schedules: [1f1b, interleaved]
  zero: [0, 1]
  recompute: [none, selective, full]
  recompute_modules: [norm, activation, latent, mlp, experts]
defaults: {zero: 1, sequence_parallel: true}
overlap: {tensor: backward, gradients: true, weights: true, pipeline: true}
kernels:
  pointwise_passes: 3.12  # fit training 1..4
  attention_time: 1.33  # fit training 1..2
  fused_gradient_accumulation: true
communication:
  bucket: 160 MB  # 40 million gradients, or a million for each rank
  bucket_per_rank: 4 MB
memory:
  fp32_gradients: with-bf16
host:
  launch: 96.8 us  # fit training 20..150
checked: {most_gpus: 440}
