# GeForce RTX 5090D: the RTX 5090 cut to pass the 2023 export rule. Only its fp4 rate is published; int8 is taken to have
# the same TPP (?), and bf16 is timed no slower than on the RTX 5090. Its V2 has 24 GB at 1,344 GB/s.
# Source: tomshardware.com; zzc0721/torch-performance-test-data.
base: rtx-5090
peak: {int8: 594 TFLOP/s, fp4: 1188 TFLOP/s}
evidence: {second_hand: [peak rates]}
