# Blackwell for data centers: two dies as one GPU. Rates follow from ml-engineering's tables; the SM's sizes are (?).
base: hopper
architecture: blackwell
sms: 148
clock: 1965 MHz
tensor_clock: 1856 MHz  # what the datasheet's 2,250 TFLOP/s implies
sm:
  tensor_memory: 256 KiB
  tensor: {fp64: 128, tf32: 4096, fp16: 8192, bf16: 8192, fp8: 16384, fp6: 16384, fp4: 32768, int8: 16384}
  cluster: 4
l1: {latency: 19.6 ns}  # Chips and Cheese, as is L2's
l2:
  size: 126 MiB
  bytes_per_clock: 72  # about 21 TB/s (?)
  latency: 150 ns
memory:
  bandwidth: 8000 GB/s
  latency: 400 ns  # (?)
nvlink: {kind: nvlink-5, links: 18, total: 1800 GB/s}
die_area_mm2: 1600  # (?)
energy:
  hot_share: 0.55  # fit training 0.4..1
  fp8_share: 0.309  # fit training 0.25..0.5; a multiplier shrinks with the square of its digits
  tensor_pj_per_flop: 0.369  # fit kernels 0.15..1.5
mig: {slice_sms: 18}  # (?)
libraries:
  gemm:
    step_clocks: 12.2  # fit kernels 5..200
    setup: 0.115 us  # fit kernels 0.1..10
  attention:
    query_tile: 256  # two tiles of 128, which take turns at softmax
    efficiency: 1  # its products run on their own, beside the warps
    backward_efficiency: 0.8  # (?)
    exposed_softmax: 0.438  # fit kernels 0.05..1
    block_cost: 2.83 us  # fit kernels 0.1..5
    energy_share: 1
    packs_heads: false
    decode_setup: 7.01 us  # fit kernels 1..15
    decode_block_cost: 0.132 us  # fit kernels 0.05..5
  streaming:
    bytes_per_thread: 64 B  # two 32-byte loads
