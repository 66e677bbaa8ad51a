# One GPU of a GB300 superchip, with the SMs and clocks of the GB200 (?).
# Source: ml-engineering.
base: blackwell-ultra
sms: 152
clock: 2062 MHz
tensor_clock: 2008 MHz
memory: {size: 284208 MiB}
c2c: 450 GB/s
power: 1400 W
