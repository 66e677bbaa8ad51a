# Tesla T4.
# Source: Wikipedia's GPU tables; github.com/gmasse/gpu-specs.
base: turing
gpcs: 5
sms: 40
clock: 1590 MHz
memory: {size: 15360 MiB, bandwidth: 320 GB/s}
power: 70 W
die_area_mm2: 545  # (?)
