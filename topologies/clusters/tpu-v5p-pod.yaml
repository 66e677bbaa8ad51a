# A whole TPU v5p pod: 8,960 chips in cubes of 4 x 4 x 4, which optical switches join into one torus
# (jax-ml/scaling-book). For a slice, set nodes and dimensions. The optical switches are not among the parts.
cluster:
  node: tpu-v5p-chip
  nodes: 8960
  network: {kind: ici, topology: torus, dimensions: [16, 20, 28], copper_nodes: 64}
  links:
    networks:
      ici:  # the scaling book's rates are of payload, and a hop takes about 1 us
        efficiency: 1
        send_efficiency: 1
        latency: 0 us
        routing: adaptive
        switches:
          router: {speed: 90 GB/s, ports: 6, latency: 0.5 us}
