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
  pointwise_passes: 1.24  # fit training 1..4
  attention_time: 1.6  # fit training 1..2.5
  optimizer_passes: 1  # Apex's fused kernels
  portable_attention: true
communication:
  bucket: 1 TB
  scatter_sends: true
memory:
  fp32_gradients: with-bf16
checked: {most_gpus: 512}
