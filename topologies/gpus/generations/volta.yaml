# Volta (GV100). The SM is from NVIDIA's V100 whitepaper (?); latencies are from gpu-benches.
base: common
architecture: volta
gpcs: 6
sms_per_tpc: 2
sms: 80
sm:
  shared_memory: 96 KiB
  vector: {fp64: 64, fp32: 128, fp16: 256, int8: 512}
  tensor: {fp16: 1024}
l1: {size: 128 KiB, bytes_per_clock: 128, latency: 20 ns}
l2: {size: 6 MiB, bytes_per_clock: 22, latency: 154 ns}  # rate (?)
memory:
  bandwidth: 900 GB/s
  latency: 315 ns
  read_efficiency: 0.96  # gpu-benches reads 867 GB/s
  write_efficiency: 0.828  # fit kernels 0.5..0.98
pcie_generation: 3
die_area_mm2: 815
energy:
  tensor_pj_per_flop: 1.48  # fit kernels 0.5..3
  vector_pj_per_flop: 10.5  # fit kernels 4..25
libraries:
  gemm:
    vector_efficiency: 1  # fit kernels 0.5..1
  attention: {efficiency: 0.55}  # no FlashAttention-2 before Ampere (?)
