# One TPU v5p as a node of a torus. Its six ICI links of 90 GB/s each way are one NIC (jax-ml/scaling-book).
gpu: tpu-v5p
gpus: 1
nics: 1
nic_speed: 540 GB/s
nics_on_gpu: true
