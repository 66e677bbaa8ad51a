# Intel Gaudi 2. Of its 24 ports of 100 Gb/s RoCE, 21 make a mesh of eight and three face the network.
# Source: ml-engineering.
peak: {bf16: 432 TFLOP/s, fp8: 865 TFLOP/s}
measured_gemm: 419 TFLOP/s
memory: {size: 96 GiB, bandwidth: 2460 GB/s}
nvlink: {kind: roce-mesh, links: 21, total: 525 GB/s}
network_ports: 300 Gb/s
pcie_generation: 4  # (?)
power: 600 W
