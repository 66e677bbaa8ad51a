# PyTorch's DistributedDataParallel under automatic mixed precision: fp32 gradients, all-reduced in buckets during the
# backward pass.
base: pytorch
supports:
  zero: [0, 1]
defaults: {zero: 0}
overlap: {gradients: true, weights: false}
kernels:
  optimizer_passes: 9.08  # fit training 1..16
  portable_attention: true
  fuses_with_liger: true
communication:
  bucket: 25 MiB
  reduce_scatter: false
memory:
  fp32_gradients: always
checked: {most_gpus: 256}
