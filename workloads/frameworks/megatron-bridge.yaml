# Megatron-Bridge in the NeMo containers from 25.11 to 26.08 (v0.2 to v0.6), with its performance recipes. Beyond
# `nemo`, its norms and activations write fp8 themselves, so a cast moves no more than it must.
base: nemo
kernels:
  cast_passes: 1
checked: {most_gpus: 512}
