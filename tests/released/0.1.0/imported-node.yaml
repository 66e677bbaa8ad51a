# From pcie-nested.txt (nvidia-smi topo -m): 6 GPUs in 1 node.
# Assumed (change any with --set):
# - cluster.node.nic_speed is 200 Gb/s, as is usual on such a host; `ibstat` gives yours.
# - cluster.node.pcie.generation is 4, the GPU's own.
# - cluster.network.kind is infiniband.
cluster:
  node:
    gpu: l40s
    gpus: 6
    interconnect: pcie-switch
    nics: 1
    pcie:
      sockets: 2
      switches: [{socket: 0}, {switch: 0}, {switch: 0}]
      gpus: [{switch: 1}, {switch: 1}, {switch: 2}, {switch: 2}, {socket: 1}, {socket: 1}]
      nics: [{socket: 0}]
