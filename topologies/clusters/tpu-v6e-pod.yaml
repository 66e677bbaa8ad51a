# A whole TPU v6e pod: 256 chips on a torus of 16 x 16 (jax-ml/scaling-book).
cluster:
  base: tpu-v5p-pod
  node: tpu-v6e-chip
  nodes: 256
  network: {dimensions: [16, 16], copper_nodes: 256}
  links: {networks: {ici: {switches: {router: {ports: 4}}}}}
