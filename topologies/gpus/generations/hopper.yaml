# Hopper (GH100). The SM is from NVIDIA's H100 whitepaper (?); latencies are the GH200's, from gpu-benches.
base: ampere
architecture: hopper
gpcs: 8
sms: 132
clock: 1980 MHz
tensor_clock: 1830 MHz
sm:
  shared_memory: 228 KiB
  vector: {fp64: 128, fp32: 256, fp16: 512, bf16: 512}
  tensor: {fp64: 256, tf32: 2048, fp16: 4096, bf16: 4096, fp8: 8192, int8: 8192, int4: 0}
  staging: tma
  cluster: 2
l1: {size: 256 KiB, latency: 16 ns}
l2:
  size: 50 MiB
  bytes_per_clock: 32  # (?)
  latency: 142 ns
memory:
  latency: 348 ns
  read_efficiency: 0.95  # gpu-benches reads 1,942 of 2,039 GB/s on the H100 PCIe
  write_efficiency: 0.81  # so that its triad, a third of which is writes, gets the 1,832 measured
nvlink: {kind: nvlink-4, links: 18, total: 900 GB/s}
pcie_generation: 5
die_area_mm2: 814
energy:
  tensor_pj_per_flop: 0.366  # fit kernels 0.2..2
  vector_pj_per_flop: 3.5  # not limiting on the SXM board (?)
mig: {slice_sms: 16}  # (?)
libraries:
  gemm:
    step_clocks: 126  # fit kernels 5..200
    setup: 0.125 us  # fit kernels 0.1..10
    vector_efficiency: 0.87  # fit kernels 0.5..1
  attention:
    efficiency: 0.904  # fit kernels 0.5..1
    exposed_softmax: 0.854  # fit kernels 0.05..1
    setup: 2.52 us  # fit kernels 0.5..15
    block_cost: 2.67 us  # fit kernels 0.1..5
    packs_heads: true  # FlashAttention-3's PackGQA
    decode_setup: 6.27 us  # fit kernels 1..15
    decode_block_cost: 2.41 us  # fit kernels 0.05..5
