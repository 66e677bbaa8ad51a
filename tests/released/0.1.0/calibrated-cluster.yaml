# Calibrated on 8 sizes of nccl-tests: 2 constants changed.
# Mean error on 4 held-out sizes: 20.8% before, 8.2% after.
# - all-gather on 16 GPUs in 2 nodes
cluster:
  node: dgx-h100
  nodes: 2  # as in the largest run
  links:
    networks:
      infiniband:
        latency: 21.91 us  # was 1.88 us
  library:
    architectures:
      hopper:
        channel_rate: 21.48 GB/s  # was 17.2 GB/s
