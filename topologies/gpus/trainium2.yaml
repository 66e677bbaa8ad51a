# AWS Trainium2. AWS gives its links as 1,024 GB/s with no direction, which is taken as both (?), and no power.
# Source: aws-neuron/aws-neuron-sdk.
peak: {fp32: 181 TFLOP/s, tf32: 667 TFLOP/s, bf16: 667 TFLOP/s, fp16: 667 TFLOP/s, fp8: 1299 TFLOP/s}
memory: {size: 96 GiB, bandwidth: 2900 GB/s}
nvlink: {kind: neuronlink, links: 4, total: 1024 GB/s}
evidence: {second_hand: [links]}
