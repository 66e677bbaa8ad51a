# Google TPU v6e (Trillium), with four links of 90 GB/s to a torus. Its power is not published.
# Source: jax-ml/scaling-book; ml-engineering.
peak: {bf16: 918 TFLOP/s, fp8: 918 TFLOP/s, int8: 1836 TFLOP/s}
memory: {size: 32 GiB, bandwidth: 1600 GB/s}
network_ports: 360 GB/s
