# PyTorch's DistributedDataParallel under automatic mixed precision: fp32 gradients, all-reduced in buckets during the
# backward pass.
base: pytorch
supports:
  zero: [0, 1]
defaults: {zero: 0}
overlap: {gradients: true, weights: false}
kernels:
  portable_attention: true
  fuses_with_liger: true
communication:
  bucket: 25 MiB
  reduce_scatter: false
memory:
  fp32_gradients: always
  loss_in_place: false
  moments_follow_weights: true
checked: {most_gpus: 256}
