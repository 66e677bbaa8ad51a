# Google TPU v5p. It is no SIMT machine: its two cores' matrix units are spread here over 64 SMs, and their vector memory
# stands as L2, so only its totals are sourced, and the rest is (?). Its six links to a torus are a node's NICs.
# Source: jax-ml/scaling-book; ml-engineering.
base: common
architecture: tpu
gpcs: 2
sms: 64
clock: 1750 MHz
sm:
  registers: 512 KiB
  shared_memory: 384 KiB
  exponentials_per_clock: 32
  vector: {fp32: 256, bf16: 256}
  tensor: {bf16: 4096, int8: 8192}
  staging: tma
  cluster: 8
l1: {size: 384 KiB, bytes_per_clock: 256}
l2: {size: 128 MiB, bytes_per_clock: 125}
memory: {size: 95 GiB, bandwidth: 2765 GB/s}
network_ports: 540 GB/s
pcie_generation: 4
power: 500 W  # not published, and never taken to limit its clock
libraries:
  gemm: {tensor_efficiency: 0.9}
evidence: {spread: 0.15}  # as a datasheet's
