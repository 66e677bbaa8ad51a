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
  dense_activation: false  # its module is `moe_act`
defaults: {zero: 1, sequence_parallel: true}
overlap:
  tensor: backward
  pipeline: true
  expert_share: 0.8  # set by the one published run with and without it (yanring/Megatron-MoE-ModelZoo)
kernels:
  attention_time: 0.881  # fit training 0.8..2
  optimizer_passes: 3.27  # fit training 1..6
  fused_gradient_accumulation: true
communication:
  bucket: 160 MB  # 40 million gradients, or a million for each rank
  bucket_per_rank: 4 MB
memory:
  fp32_gradients: with-bf16
  offload_share: 0.4  # (?) its recipes offload a few modules or layers, no more than the link can hide
host:
  launch: 107 us  # fit training 20..150
checked: {most_gpus: 440}
