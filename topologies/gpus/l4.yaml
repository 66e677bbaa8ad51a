# L4.
# Source: Wikipedia's GPU tables; github.com/gmasse/gpu-specs.
base: ada
gpcs: 5
sms: 58
clock: 2040 MHz
l2: {size: 48 MiB}
memory: {size: 23034 MiB, bandwidth: 300 GB/s}
power: 72 W
die_area_mm2: 294  # (?)
energy:
  # So far below the boost clock, the voltage has stopped falling.
  vector_pj_per_flop: 7.17  # fit kernels 2..15
