# Megatron-Bridge in the NeMo containers from 25.11 to 26.08 (v0.2 to v0.6), with its performance recipes. Beyond
# `nemo`, it fuses casts into norms, activations and the experts' permutations.
base: nemo
kernels:
  pointwise_passes: 1.04  # fit training 0.5..4
  cast_passes: 1.2  # fit training 0.3..4
checked: {most_gpus: 512}
