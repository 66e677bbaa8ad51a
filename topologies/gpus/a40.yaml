# A40.
# Source: Wikipedia's GPU tables.
base: ampere-ga10x
gpcs: 7
sms: 84
clock: 1740 MHz
memory: {size: 46068 MiB, bandwidth: 696 GB/s}  # with ECC, as the L40S (?)
nvlink: {kind: nvlink-3-ga102, links: 4, total: 112.5 GB/s}  # a bridge to one neighbour (?)
power: 300 W
die_area_mm2: 628  # (?)
