# H20-3e: the H20 with the H200's memory. All of it is (?).
# Source: zzc0721/torch-performance-test-data; unattributed tables.
base: h20
memory: {size: 141 GiB, bandwidth: 4800 GB/s}
mig:
  profiles: [1g.18gb, 1g.35gb, 2g.35gb, 3g.71gb, 4g.71gb, 7g.141gb]
evidence: {second_hand: [peak rates, memory, links, power]}
