# One TPU v6e as a node of a torus. Its four ICI links are one NIC.
gpu: tpu-v6e
gpus: 1
