# Huawei's CloudMatrix 384: 384 Ascend 910Cs in one domain of two untapered levels of switches (arXiv 2506.12708 (?)).
cluster:
  node: cloudmatrix-node
  nodes: 48
  network: {kind: roce}
