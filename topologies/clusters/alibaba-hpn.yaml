# One pod of Alibaba's HPN (SIGCOMM 2024; the counts of ports are second-hand (?)): 15 segments of 1,024 GPUs. Each NIC
# has two ports of 200 Gb/s, on two leaves of its rail, and each of the two planes has 60 spines. A leaf has 128 ports
# down and 60 of 400 Gb/s up. Its hosts choose paths that do not collide, which is taken as adaptive routing.
# More nodes make more pods; the paper joins them with a spine_oversubscription of 15.
cluster:
  node: hgx-h800
  nodes: 1920
  network:
    kind: roce
    topology: rail-optimized
    planes: 2
    ports_per_nic: 2
    switch_ports: 128
    uplink_speed: 400 Gb/s
    nodes_per_pod: 1920
    spines_per_pod: 60
    oversubscription: 1.0667  # 64 to 60
