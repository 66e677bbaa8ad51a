# Google TPU v7 (Ironwood), with six links of 100 GB/s (?) to a torus. Its power is not published.
# Source: ml-engineering.
peak: {bf16: 2307 TFLOP/s, fp8: 4614 TFLOP/s}
memory: {size: 192 GiB, bandwidth: 7370 GB/s}  # (?)
network_ports: 600 GB/s
evidence: {second_hand: [memory, links]}
