# One GPU of a GB200 superchip.
# Source: ml-engineering; aiconfigurator's system files.
base: blackwell
sms: 152  # (?)
clock: 2062 MHz
tensor_clock: 2008 MHz  # what the datasheet's 2,500 TFLOP/s implies
memory: {size: 189471 MiB}
c2c: 450 GB/s
power: 1200 W
mig:
  profiles: [1g.23gb, 1g.47gb, 2g.47gb, 3g.93gb, 4g.93gb, 7g.186gb]  # (?)
