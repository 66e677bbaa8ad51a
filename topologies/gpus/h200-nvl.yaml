# H200 NVL, one card of two or four on a bridge (?).
# Source: github.com/gmasse/gpu-specs.
base: h100-nvl
memory: {size: 141 GiB, bandwidth: 4800 GB/s}  # bandwidth (?)
nvlink: {links: 18, total: 900 GB/s}
power: 600 W
mig:
  profiles: [1g.18gb, 1g.35gb, 2g.35gb, 3g.71gb, 4g.71gb, 7g.141gb]
evidence: {second_hand: [memory bandwidth, links]}
