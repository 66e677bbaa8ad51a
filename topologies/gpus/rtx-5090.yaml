# GeForce RTX 5090. Cards that clock above the boost have been timed at up to 242 TFLOP/s.
# Source: IST-DASLab/llmq; Wikipedia's GPU tables.
base: blackwell-rtx
gpcs: 11
sms: 170
clock: 2407 MHz
sm:
  tensor: {tf32: 256, fp16: 512, bf16: 512, fp8: 1024, fp6: 1024}  # with the fp32 sums that training uses
l2: {size: 96 MiB}  # (?)
memory: {size: 32 GiB, bandwidth: 1792 GB/s, read_efficiency: 0.94, write_efficiency: 0.88}  # as the RTX 4090 (?)
power: 575 W
data_center: false
