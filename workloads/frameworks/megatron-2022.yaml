# Megatron-LM and Megatron-DeepSpeed of 2021 to 2023: no fused attention, dropout in every layer, and one reduction
# of all gradients after the backward pass.
base: pytorch
launcher: megatron
supports:
  tensor: true
  sequence_parallel: true
  schedules: [1f1b, interleaved]
  zero: [0, 1]
  recompute: [none, selective, full]
defaults: {zero: 0, flash_attention: false, dropout: true}
overlap: {tensor: backward, gradients: false, weights: false}
kernels:
  optimizer_passes: 1  # Apex's fused kernels
  portable_attention: true
communication:
  bucket: 1 TB
  scatter_sends: true
memory:
  fp32_gradients: with-bf16
checked: {most_gpus: 512}
