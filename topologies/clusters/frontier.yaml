# Frontier's compute groups (glennklockwood.com, after CUG 2024 (?)): 74 groups of 128 nodes, each a cabinet of 32 meshed
# switches of 64 ports. Four links join each pair of groups, which is 292 of them for a group's 512 NICs.
cluster:
  node: frontier-node
  nodes: 9472
  network:
    kind: slingshot
    topology: dragonfly
    nodes_per_pod: 128
    copper_nodes: 128
    spine_oversubscription: 1.7535  # 512 to 292
