# Maxwell (GM200, GM204). The SM is from NVIDIA's GTX 980 whitepaper (?).
base: common
architecture: maxwell
sm:
  shared_memory: 96 KiB
  exponentials_per_clock: 32
  vector: {fp64: 8, fp32: 256}
l1: {size: 144 KiB, bytes_per_clock: 128, latency: 70 ns}  # (?)
l2: {size: 2 MiB, bytes_per_clock: 24, latency: 190 ns}  # (?)
memory: {latency: 330 ns}  # about 370 clocks (?)
pcie_generation: 3
energy:
  dram_pj_per_byte: 110  # GDDR5 (?)
libraries:
  gemm:
    vector_efficiency: 0.752  # fit kernels 0.5..1
