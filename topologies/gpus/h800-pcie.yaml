# H800 PCIe: the H100 PCIe with fp64 cut, and its bridge taken as the H800 SXM's NVLink. All of it is (?).
# Source: zzc0721/torch-performance-test-data; unattributed tables.
base: h100-pcie
sm:
  vector: {fp64: 4}
  tensor: {fp64: 0}
memory: {bandwidth: 2000 GB/s}
nvlink: {links: 8, total: 400 GB/s}
evidence: {second_hand: [peak rates, memory, links, power]}
