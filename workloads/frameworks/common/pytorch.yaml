# What every framework shares: each runs on PyTorch, cuBLAS and NCCL. A constant marked `fit` comes from tools/fit.
supports:
  zero: [0]
  recompute: [none, full]
kernels:
  pointwise_passes: 1.78  # fit training 1..4
  image_passes: 1.3  # fit training 1..2.5
  compiled_passes: 1.67  # fit training 1..3
  cast_passes: 2.73  # fit training 0.5..4
  routing_passes: 5.39  # fit training 1..8
  optimizer_passes: 5.59  # fit training 1..10
  portable_attention_time: 1.77  # fit training 1..3
  unfused_attention_time: 1.45  # fit training 1..2.5
communication:
  overlapped_speed: 0.558  # fit training 0.4..1
  staged_share: 1  # Hugging Face's and Lambda's runs without peer-to-peer hide none of their traffic
memory:
  fragments: 0.921  # fit training 0.1..2
  reserve: 0.07
host:
  launch: 47.4 us  # fit training 10..120
  expert_launch: 13.8 us  # fit training 5..100
  collective_wait: 40.8 us  # fit training 5..200
  send_wait: 50 us  # as around a collective (?); no published step time tells the two apart
  step: 4.87 ms  # fit training 1..30
  jitter: 1.45 ms  # fit training 0.1..10
  variation: 0.00959  # fit training 0.002..0.04
  optimizer_bandwidth: 100 GB/s  # about half of a two-socket server's memory bandwidth (?)
checked:
  spread: 0.135  # these two hold four in five runs of publishers that were left out of the fit (docs/accuracy.md)
  waiting_spread: 0.3
  gpus: [p100-sxm2, v100-sxm2-16gb, v100-sxm2-32gb, titan-rtx, quadro-rtx-8000, a40, a100-pcie-40gb, a100-sxm-40gb,
         a100-sxm-80gb, a800-sxm, l40s, rtx-4090, h100-pcie, h100-sxm, h800-sxm, h200, rtx-pro-6000, b200, gb200, gb300,
         mi300x, mi325x]
