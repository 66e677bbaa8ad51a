# Ampere for graphics (GA102). The SM is from NVIDIA's GA102 whitepaper (?); latencies are from gpu-benches.
base: common
architecture: ampere
sms_per_tpc: 2
sm:
  warps: 48
  blocks: 16
  shared_memory: 100 KiB
  vector: {fp64: 4, fp32: 256, fp16: 256, bf16: 256}
  tensor: {tf32: 512, fp16: 1024, bf16: 1024, int8: 2048, int4: 4096}
  sparsity: true
  staging: async-copy
l1: {size: 128 KiB, bytes_per_clock: 128, latency: 19 ns}
l2: {size: 6 MiB, bytes_per_clock: 16, latency: 144 ns}  # size and rate (?)
memory:
  latency: 320 ns
  read_efficiency: 0.821  # fit kernels 0.6..0.98
  write_efficiency: 0.777  # fit kernels 0.5..0.98
pcie_generation: 4
energy:
  hot_share: 1  # fit training 0.4..1
  tensor_pj_per_flop: 1.11  # fit kernels 0.4..3
  vector_pj_per_flop: 7  # (?)
  dram_pj_per_byte: 60  # GDDR6, at about 7.5 pJ a bit (?)
libraries:
  launch: 2.6 us  # fit kernels 0.5..5
  gemm:
    setup: 0 us
    vector_efficiency: 0.68  # the second fp32 pipe also does the integer work (?)
  attention:
    efficiency: 0.836  # fit kernels 0.5..1
    setup: 0 us
    block_cost: 0 us
