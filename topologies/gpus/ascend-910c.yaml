# Huawei Ascend 910C, both dies as one chip. Its power is not published, and all the rest is (?).
# Source: Huawei's CloudMatrix paper (arXiv 2506.12708), through quotations; theregister.com.
peak: {bf16: 752 TFLOP/s, fp16: 752 TFLOP/s, int8: 1504 TFLOP/s}
measured_gemm: 602 TFLOP/s  # the paper's int8 GEMMs reach 77 to 83% of their peak
memory: {size: 128 GiB, bandwidth: 3200 GB/s}
nvlink: {kind: unified-bus, links: 14, total: 784 GB/s}
evidence: {second_hand: [peak rates, GEMM rate, memory, links and their switches]}
