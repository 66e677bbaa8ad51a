# AMD Instinct MI355X. What is not given here is the MI300X's, and the unit's sizes are (?).
# Source: ml-engineering.
base: mi300x
architecture: cdna4
sms: 256
clock: 2400 MHz
sm:
  shared_memory: 160 KiB
  exponentials_per_clock: 32
  tensor: {fp64: 128, tf32: 0, fp16: 4096, bf16: 4096, fp8: 8192, fp6: 16384, fp4: 16384, int8: 8192}
  staging: async-copy
l1: {size: 192 KiB, bytes_per_clock: 256}
l2: {bytes_per_clock: 64}
last_level: {bytes_per_clock: 28}
memory: {size: 288 GiB, bandwidth: 8000 GB/s}
nvlink: {total: 1071 GB/s}
power: 1400 W
measured_gemm: 1565 TFLOP/s
die_area_mm2: 0  # not published
evidence: {spread: 0.08}  # as a datasheet's with a measured GEMM
