# H100 NVL, one card of the pair. All but its memory size and power are (?).
# Source: ml-engineering.
base: hopper
clock: 1785 MHz
tensor_clock: 1545 MHz  # what the datasheet's 835 TFLOP/s implies
memory: {size: 94 GiB, bandwidth: 3900 GB/s}
nvlink: {links: 12, total: 600 GB/s}  # bridges to one neighbour
power: 400 W
mig:
  profiles: [1g.12gb, 1g.24gb, 2g.24gb, 3g.47gb, 4g.47gb, 7g.94gb]
evidence: {second_hand: [peak rates, memory bandwidth, links]}
