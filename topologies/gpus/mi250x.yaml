# AMD Instinct MI250X, both dies as one GPU, though software sees two. An SM here is a compute unit, and a GPC a die.
# Source: ml-engineering; olcf/olcf-user-docs. The unit's sizes, the caches and the efficiencies are (?).
base: common
architecture: cdna2
gpcs: 2
sms: 220
clock: 1700 MHz
sm:
  warp_size: 64
  warps: 32
  blocks: 16
  registers: 512 KiB
  shared_memory: 64 KiB
  vector: {fp64: 128, fp32: 128, fp16: 256}
  tensor: {fp64: 256, fp16: 1024, bf16: 1024, int8: 1024}
l1: {size: 80 KiB, bytes_per_clock: 128, latency: 70 ns}
l2: {size: 16 MiB, bytes_per_clock: 32, latency: 130 ns}
memory: {size: 128 GiB, bandwidth: 3277 GB/s, latency: 430 ns, read_efficiency: 0.82, write_efficiency: 0.75}
nvlink: {kind: xgmi, links: 7, total: 700 GB/s}
pcie_generation: 4
power: 560 W
energy: {tensor_pj_per_flop: 1.15, vector_pj_per_flop: 5}  # large bf16 GEMMs sustain about two thirds of peak (?)
die_area_mm2: 1448  # (?)
libraries:
  attention: {efficiency: 0.55}
