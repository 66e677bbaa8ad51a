# torchtitan from December 2024 to v0.2 (2025): FSDP2 with tensor, context, pipeline and expert parallelism, and
# torchao's fp8. Its pipelines gather and reduce once a step, unless ZeRO 3 frees the weights after each pass.
base: pytorch
launcher: torchtitan
supports:
  tensor: true
  sequence_parallel: true
  context: true
  expert: true
  hybrid_sharding: true
  schedules: [gpipe, 1f1b, interleaved, zero-bubble]
  zero: [2, 3]
  pipeline_zero: 3
  recompute: [none, selective, full]
defaults: {zero: 3, sequence_parallel: true}
overlap:
  tensor: none  # `full` is its asynchronous tensor parallelism
  tensor_share: 0.433  # fit training 0.2..1
  pipeline: true
kernels:
  portable_attention: true  # PyTorch's own FlashAttention-2
  recomputes_by_turns: true
  delayed_scaling: false
communication:
  narrow_gathers: true
memory:
  fp32_gradients: always
  kept_activations: 1.17  # of a Llama layer: also the gate's activation
  whole_pipeline_gradients: true
  loss_in_place: false
checked: {most_gpus: 512}
