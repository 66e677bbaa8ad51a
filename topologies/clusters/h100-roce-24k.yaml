# The network that Llama 3 405B was trained on, as its paper describes it (?): pods of 3,072 GPUs at full bisection,
# joined at 1:7. The paper does not give the ports of the modular switches that join a pod's 192 racks (?).
cluster:
  node: dgx-h100
  nodes: 3072
  network:
    {kind: roce, topology: fat-tree, nodes_per_leaf: 2, nodes_per_pod: 384, spine_ports: 256, spine_oversubscription: 7}
