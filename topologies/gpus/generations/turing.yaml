# Turing (TU104). The SM is from NVIDIA's Turing whitepaper (?).
base: common
architecture: turing
sms_per_tpc: 2
sm:
  warps: 32
  blocks: 16
  shared_memory: 64 KiB
  vector: {fp64: 4, fp32: 128, fp16: 256, int8: 512}
  tensor: {fp16: 1024, int8: 2048, int4: 4096}
l1: {size: 96 KiB, bytes_per_clock: 64, latency: 20 ns}  # (?)
l2: {size: 4 MiB, bytes_per_clock: 20, latency: 120 ns}  # rate and latency (?)
memory:
  latency: 300 ns  # (?)
  read_efficiency: 0.95  # fit kernels 0.7..0.95
  write_efficiency: 0.532  # fit kernels 0.5..0.98
pcie_generation: 3
energy:
  tensor_pj_per_flop: 1.24  # fit kernels 0.4..3
  vector_pj_per_flop: 17.1  # fit kernels 4..30
  dram_pj_per_byte: 60  # GDDR6, at about 7.5 pJ a bit (?)
libraries:
  attention: {efficiency: 0.55}  # no FlashAttention-2 before Ampere (?)
