# GeForce RTX 3090.
# Source: IST-DASLab/llmq; Wikipedia's GPU tables.
base: ampere-ga10x
gpcs: 7
sms: 82
clock: 1695 MHz
sm:
  tensor: {tf32: 256, fp16: 512, bf16: 512}  # with the fp32 sums that training uses
memory: {size: 24 GiB, bandwidth: 936 GB/s, read_efficiency: 0.94, write_efficiency: 0.88}  # as the RTX 4090 (?)
nvlink: {kind: nvlink-3-ga102, links: 4, total: 112.5 GB/s}  # a bridge to one neighbour (?)
power: 350 W
die_area_mm2: 628  # (?)
data_center: false
