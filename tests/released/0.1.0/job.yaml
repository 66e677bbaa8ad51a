cluster:
  node: dgx-h100
  nodes: 2
  network: {kind: roce, topology: fat-tree, oversubscription: 2, routing: ecmp}
  degraded: [{gpu: 5, speed: 0.8}, {nic: 9, speed: 0.5}]
model: llama-3-8b
training: {global_batch: 32, tokens: 100 B}
