# DeepSeek's multi-plane fat tree at its full size (arXiv 2505.09343, table 3): NIC n of every node is on plane n, and
# each of the eight planes is a tree of two levels, with 64 leaves and 32 spines of 64 ports.
cluster:
  node: hgx-h800
  nodes: 2048
  network: {topology: fat-tree, planes: 8}
