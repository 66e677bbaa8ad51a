# A10.
# Source: github.com/gmasse/gpu-specs.
base: ampere-ga10x
gpcs: 6
sms: 72
clock: 1695 MHz
memory: {size: 23034 MiB, bandwidth: 600 GB/s}  # with ECC, as the L4 (?)
power: 150 W
die_area_mm2: 628  # (?)
