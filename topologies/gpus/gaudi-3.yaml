# Intel Gaudi 3. It is no SIMT machine: its eight matrix engines are spread here over its 64 vector cores, so only its
# totals are sourced, and the rest is (?). Of its 24 ports of 200 Gb/s RoCE, 21 make a mesh of eight and three face
# the network.
# Source: ml-engineering; theregister.com.
base: common
architecture: gaudi
gpcs: 4
sms: 64
clock: 1600 MHz
sm:
  warp_size: 64
  registers: 512 KiB
  shared_memory: 384 KiB
  exponentials_per_clock: 32
  vector: {fp32: 128, fp16: 256, bf16: 256}
  tensor: {fp32: 2240, tf32: 4480, fp16: 4480, bf16: 16384, fp8: 16384}
  staging: tma
  cluster: 8
l1: {size: 384 KiB, bytes_per_clock: 256}
l2: {size: 96 MiB, bytes_per_clock: 125}
memory: {size: 128 GiB, bandwidth: 3700 GB/s}
nvlink: {kind: roce-mesh, links: 21, total: 1050 GB/s}
network_ports: 600 Gb/s
pcie_generation: 5
power: 900 W
measured_gemm: 1243 TFLOP/s
evidence: {spread: 0.08}  # as a datasheet's with a measured GEMM
