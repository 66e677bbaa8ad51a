# Titan RTX: a whole TU102.
# Source: NVIDIA's datasheet (?).
base: turing
gpcs: 6
sms: 72
clock: 1770 MHz
l2: {size: 6 MiB}
memory:
  size: 24 GiB
  bandwidth: 672 GB/s
  write_efficiency: 0.85  # unlike the T4 it has no ECC to pay for (?)
nvlink: {kind: nvlink-2, links: 2, total: 100 GB/s}  # a bridge to one neighbour
power: 280 W
energy: {vector_pj_per_flop: 11}  # near its boost clock, as Volta's (?)
die_area_mm2: 754  # (?)
data_center: false
