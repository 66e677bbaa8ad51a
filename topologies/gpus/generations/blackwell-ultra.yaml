# Blackwell Ultra: half as much again of fp4, and twice the exponentials, paid for with fp64 and int8 (?).
base: blackwell
architecture: blackwell-ultra
sm:
  exponentials_per_clock: 32
  vector: {fp64: 4}
  tensor: {fp64: 0, fp4: 49152, int8: 512}
memory: {size: 288 GiB}
pcie_generation: 6  # (?)
energy:
  hot_share: 0.779  # fit training 0.4..1
mig:
  profiles: [1g.34gb, 1g.67gb, 2g.67gb, 3g.135gb, 4g.135gb, 7g.269gb]  # (?)
