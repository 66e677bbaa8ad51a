# L40S.
# Source: github.com/gmasse/gpu-specs; ml-engineering.
base: ada
gpcs: 12
sms: 142
clock: 2520 MHz  # (?)
sm:
  tensor: {int4: 2048}  # (?)
memory: {size: 46068 MiB, bandwidth: 864 GB/s}
power: 350 W
die_area_mm2: 608.5
