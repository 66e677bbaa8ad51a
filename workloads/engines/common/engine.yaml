# What every serving engine shares. A constant marked `fit` comes from tools/fit, and one marked (?) is unconfirmed.
memory:
  runtime: 1.5 GiB  # (?)
kernels:
  launch_share: 1  # fit serving 0.2..3
  gemm_time: 1  # fit serving 0.7..1.6
  expert_time: 1.1  # fit serving 0.7..2
  packed_time: 1.2  # fit serving 1..2.5
  routing: 10 us  # fit serving 1..80
  expert_skew: 0.5  # fit serving 0.1..1.5
  attention_time: 1  # fit serving 0.6..2.5
  decode_attention_time: 1.1  # fit serving 0.7..2
  pointwise_passes: 1  # fit serving 0.4..3
  sampling_passes: 3  # fit serving 1..30
host:
  step: 0.3 ms  # fit serving 0.02..5
  sequence: 3 us  # fit serving 0.2..50
  launch: 0.4 ms  # fit serving 0.05..1.5
  expert_launch: 0.3 ms  # fit serving 0.02..2
  request: 1 ms  # fit serving 0.1..10
  token: 2 us  # fit serving 0.1..10
  latency: 10 ms  # fit serving 1..80
communication:
  # aiconfigurator's all-reduces in graphs: 3 to 5 us for 16 KiB, and 16 MiB on 8 H100s in about 110 us.
  latency: 4 us
  efficiency: 0.8
  overlap: 0.9  # (?)
  # Mooncake moves 0.39, 3.15 and 12.62 GB between two nodes of 200 GB/s in 4.0, 20.3 and 76.8 ms.
  transfer_latency: 1.5 ms
  transfer_efficiency: 0.9
checked:
  gpus: [a100-sxm-40gb, a100-sxm-80gb, l40s, rtx-4090, h100-sxm, h200, gh200, h20, rtx-pro-6000, b200, gb200, mi300x]
