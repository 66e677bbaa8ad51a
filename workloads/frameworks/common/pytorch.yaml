# What every framework shares: each runs on PyTorch, cuBLAS and NCCL. A constant marked `fit` comes from tools/fit.
supports:
  zero: [0]
  recompute: [none, full]
kernels:
  pointwise_passes: 2.26  # fit training 1..4
  image_passes: 1.16  # fit training 1..2.5
  compiled_passes: 1.37  # fit training 1..3
  cast_passes: 2.11  # fit training 0.5..4
  routing_passes: 4  # fit training 0.5..4
  optimizer_passes: 8.49  # fit training 1..10
  portable_attention_time: 1.66  # fit training 1..3
communication:
  arrival_spread: 100 us  # fit training 0..600
  overlapped_speed: 0.7  # fit training 0.4..1
  staged_share: 0.6  # fit training 0..0.75
memory:
  fragments: 0.704  # fit training 0.1..2
  reserve: 0.07
host:
  launch: 44.7 us  # fit training 10..120
  expert_launch: 14.3 us  # fit training 5..100
  collective_wait: 71.3 us  # fit training 5..200
  send_wait: 79.1 us  # fit training 20..2000
  step: 6.24 ms  # fit training 1..30
  jitter: 1.29 ms  # fit training 0.1..10
  variation: 0.00693  # fit training 0.0005..0.02
  optimizer_bandwidth: 100 GB/s  # about half of a two-socket server's memory bandwidth (?)
checked:
  gpus: [p100-sxm2, v100-sxm2-16gb, v100-sxm2-32gb, a100-sxm-40gb, a100-sxm-80gb, a800-sxm, h100-sxm, h800-sxm, b200, gb200]
