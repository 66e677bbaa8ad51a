# Ada Lovelace (AD102, AD104): GA102's SM with fp8 and a large L2. Latencies are the L40's, from gpu-benches.
base: ampere-ga10x
architecture: ada
sm:
  blocks: 24
  tensor: {fp8: 2048}
l1: {latency: 14 ns}
l2:
  size: 96 MiB  # (?)
  bytes_per_clock: 12.5  # fit kernels 10..32
  latency: 110 ns
memory: {latency: 251 ns}
energy:
  tensor_pj_per_flop: 1.21  # fit kernels 0.3..2
  vector_pj_per_flop: 4.1  # an RTX 4090 sustains about 50 TFLOP/s of fp32 at its limit (?)
  clock_exponent: 0.7  # its voltage rises little until well past 2 GHz (?)
