# PyTorch's FSDP, with each layer as a unit: the next one's weights are gathered while it runs.
base: pytorch
launcher: torchtitan
supports:
  hybrid_sharding: true
  zero: [2, 3]
  recompute: [none, selective, full]
defaults: {zero: 3}
overlap: {gradients: true, weights: true}
kernels:
  attention_time: 1.6  # fit training 1..3
  portable_attention: true
  recomputes_by_turns: true  # TorchTitan's policy for selective recomputation
  fused_loss: true
memory:
  loss_in_place: false
  moments_follow_weights: true
checked: {most_gpus: 512}
