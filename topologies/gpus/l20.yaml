# L20: an AD102 cut to pass the 2023 export rule, with its tensor cores at half of the L40S's rate.
# Source: pcpartdb.com.
base: ada
gpcs: 8  # (?)
sms: 92
clock: 2520 MHz
tensor_clock: 2537 MHz  # what the datasheet's 119.5 TFLOP/s implies
sm:
  tensor: {tf32: 256, fp16: 512, bf16: 512, fp8: 1024, int8: 1024, int4: 0}
memory: {size: 46068 MiB, bandwidth: 864 GB/s}  # with ECC, as the L40S (?)
power: 275 W  # (?)
die_area_mm2: 608.5
