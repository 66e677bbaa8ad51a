# H100 SXM.
# Source: Wikipedia's GPU tables; ml-engineering.
base: hopper
memory: {size: 81559 MiB, bandwidth: 3350 GB/s}
power: 700 W
mig:
  profiles: [1g.10gb, 1g.20gb, 2g.20gb, 3g.40gb, 4g.40gb, 7g.80gb]
