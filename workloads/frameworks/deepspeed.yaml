# DeepSpeed's ZeRO over a Hugging Face model.
base: pytorch
launcher: deepspeed
supports:
  hybrid_sharding: true
  zero: [0, 1, 2, 3]
defaults: {zero: 3}
overlap: {gradients: true, weights: false}
kernels:
  pointwise_passes: 4.37  # fit training 2..8
  portable_attention: true
  fuses_with_liger: true
communication:
  bucket: 1 GB  # 500 million gradients
memory:
  kept_activations: 1.42  # of a Llama layer: also the gate's activation, and each norm's fp32 copy and unscaled output
  loss_in_place: false
checked: {most_gpus: 8}
