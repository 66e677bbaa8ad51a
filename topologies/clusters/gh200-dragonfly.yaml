# 1,024 Grace Hopper superchips on a Slingshot dragonfly of balanced groups, in the manner of CSCS's Alps.
cluster:
  node: gh200-quad
  nodes: 256
  network: {kind: slingshot, topology: dragonfly}
