# NeMo 2 and Megatron-Bridge until release 25.09, with their performance recipes: Megatron-Core, with tensor traffic in
# pieces beside each GEMM, 16-bit gradients, a fused loss and DeepEP's dispatch.
base: megatron
supports:
  zero: [0, 1, 2, 3]
overlap: {tensor: full}
kernels:
  pointwise_passes: 1.46  # fit training 0.7..4
  fused_loss: true
communication:
  bucket: 256 MB
  bucket_per_rank: 2 MB
  deduplicate_dispatch: true
  narrow_gathers: true
memory:
  fp32_gradients: never
checked: {most_gpus: 11616}
