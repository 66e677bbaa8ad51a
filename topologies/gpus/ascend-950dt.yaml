# Huawei Ascend 950DT, as announced.
# Source: ml-engineering.
peak: {bf16: 486 TFLOP/s, fp8: 919 TFLOP/s, fp4: 1783 TFLOP/s}
memory: {size: 96 GiB, bandwidth: 4000 GB/s}
nvlink: {kind: unified-bus, total: 1680 GB/s}
evidence: {second_hand: [peak rates, memory, links]}
