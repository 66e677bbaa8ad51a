# Rubin, as announced. Clocks and rates for an SM are those that give the announced totals; what has not been announced
# is Blackwell Ultra's, or else (?).
# Source: ml-engineering.
base: blackwell-ultra
architecture: rubin
sms: 224
clock: 2267 MHz
tensor_clock: 2180 MHz
sm:
  vector: {fp64: 64}  # (?)
  tensor: {fp8: 35840, fp6: 35840, fp4: 71680}
l2: {bytes_per_clock: 64}  # (?)
memory: {bandwidth: 22000 GB/s}  # also given as 19,200
nvlink: {kind: nvlink-6, links: 36, total: 3600 GB/s}
c2c: 900 GB/s
power: 1800 W  # (?)
energy:
  tensor_pj_per_flop: 0.3  # one process node on from Blackwell (?)
  dram_pj_per_byte: 25  # HBM4 (?)
mig: {slice_sms: 0}  # no profiles are announced
evidence: {second_hand: [clocks, caches, memory bandwidth, power]}
