# What every framework shares: each runs on PyTorch, cuBLAS and NCCL. A constant marked `fit` comes from tools/fit.
supports:
  zero: [0]
  recompute: [none, full]
kernels:
  pointwise_passes: 2.13  # fit training 1..4
  image_passes: 1.17  # fit training 1..2.5
  compiled_passes: 1.38  # fit training 1..3
  cast_passes: 3.04  # fit training 0.5..4
  routing_passes: 5.35  # fit training 1..8
  optimizer_passes: 5.1  # fit training 1..6
  portable_attention_time: 1.76  # fit training 1..3
communication:
  overlapped_speed: 0.514  # fit training 0.4..1
  staged_share: 0.6  # (?) no published step time depends on it
memory:
  fragments: 0.705  # fit training 0.1..2
  reserve: 0.07
host:
  launch: 46.7 us  # fit training 10..120
  expert_launch: 13.3 us  # fit training 5..100
  collective_wait: 56.1 us  # fit training 5..200
  send_wait: 64.4 us  # fit training 20..2000
  step: 3.35 ms  # fit training 1..30
  jitter: 0.772 ms  # fit training 0.1..10
  variation: 0.00827  # fit training 0.0005..0.02
  optimizer_bandwidth: 100 GB/s  # about half of a two-socket server's memory bandwidth (?)
checked:
  gpus: [p100-sxm2, v100-sxm2-16gb, v100-sxm2-32gb, titan-rtx, quadro-rtx-8000, a40, a100-pcie-40gb, a100-sxm-40gb,
         a100-sxm-80gb, a800-sxm, l40s, rtx-4090, h100-pcie, h100-sxm, h800-sxm, h200, rtx-pro-6000, b200, gb200, gb300,
         mi300x, mi325x]
