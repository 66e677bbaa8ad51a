# Huawei Ascend 910B, in its fastest variant; others have 320 TFLOP/s, and the B4 half of the memory. Its 392 GB/s of
# HCCS is taken as both directions, on which sources disagree. All of it is (?).
# Source: arthurchiao.art; FlagOpen/FlagPerf; zzc0721/torch-performance-test-data.
peak: {bf16: 376 TFLOP/s, fp16: 376 TFLOP/s, int8: 640 TFLOP/s}
measured_gemm: 315 TFLOP/s
memory: {size: 64 GiB, bandwidth: 1600 GB/s}
nvlink: {kind: hccs, links: 7, total: 392 GB/s}
power: 400 W
evidence: {second_hand: [peak rates, GEMM rate, memory, links, power]}
