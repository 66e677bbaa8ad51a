# A whole TPU v7 pod: 9,216 chips on a torus, whose sides are taken as near to a cube (?) (stas00/ml-engineering).
cluster:
  base: tpu-v5p-pod
  node: tpu-v7-chip
  nodes: 9216
  network: {dimensions: [16, 24, 24]}
  links: {networks: {ici: {switches: {router: {speed: 100 GB/s}}}}}
