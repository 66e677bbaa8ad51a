# Pascal (GP100). The SM is from NVIDIA's P100 whitepaper (?). It has fp16 at twice the rate, but no tensor cores.
base: common
architecture: pascal
gpcs: 6
sms_per_tpc: 2
sms: 56
sm:
  schedulers: 2
  shared_memory: 64 KiB
  vector: {fp64: 64, fp32: 128, fp16: 256}
l1: {size: 88 KiB, bytes_per_clock: 128, latency: 60 ns}  # (?)
l2: {size: 4 MiB, bytes_per_clock: 22, latency: 175 ns}  # rate and latency (?)
memory:
  size: 16 GiB
  bandwidth: 732 GB/s
  latency: 380 ns  # about 500 clocks (?)
  read_efficiency: 0.8  # (?)
  write_efficiency: 0.632  # fit kernels 0.5..0.98
pcie_generation: 3
die_area_mm2: 610
libraries:
  gemm:
    vector_efficiency: 0.95  # fit kernels 0.5..1
