# H100 PCIe.
# Source: Wikipedia's GPU tables; github.com/gmasse/gpu-specs; ml-engineering.
base: hopper
sms: 114
clock: 1755 MHz
tensor_clock: 1620 MHz
memory: {size: 81559 MiB, bandwidth: 2039 GB/s}
nvlink: {links: 12, total: 600 GB/s}  # bridges to one neighbour (?)
power: 350 W
mig:
  slice_sms: 14  # (?)
  profiles: [1g.10gb, 1g.20gb, 2g.20gb, 3g.40gb, 4g.40gb, 7g.80gb]
