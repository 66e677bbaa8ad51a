# Ampere for data centers (GA100). The SM is from NVIDIA's A100 whitepaper (?); latencies are from gpu-benches.
base: common
architecture: ampere
gpcs: 7
sms_per_tpc: 2
sms: 108
clock: 1410 MHz
sm:
  shared_memory: 164 KiB
  vector: {fp64: 64, fp32: 128, fp16: 512, bf16: 256}
  tensor: {fp64: 128, tf32: 1024, fp16: 2048, bf16: 2048, int8: 4096, int4: 8192}
  sparsity: true
  staging: async-copy
l1: {size: 192 KiB, bytes_per_clock: 128, latency: 23 ns}
l2: {size: 40 MiB, bytes_per_clock: 26.3, latency: 146 ns}  # 4,000 GB/s: "How GPU Computing Works", GTC 2021 (?)
memory:
  latency: 392 ns
  read_efficiency: 0.87  # gpu-benches reads 1,776 of 2,039 GB/s
  write_efficiency: 0.87  # and its triad gets 87% on both memory sizes
pcie_generation: 4
die_area_mm2: 826
energy:
  tensor_pj_per_flop: 0.737  # fit kernels 0.3..2
  vector_pj_per_flop: 7.96  # fit kernels 3..20
mig: {slice_sms: 14}  # (?); the profiles are from github.com/NVIDIA/mig-parted
libraries:
  gemm:
    setup: 1.25 us  # fit kernels 0.1..10
    vector_efficiency: 0.875  # fit kernels 0.5..1
  attention:
    efficiency: 0.772  # fit kernels 0.5..1
    setup: 7.79 us  # fit kernels 0.5..15
    block_cost: 0.465 us  # fit kernels 0.1..5
