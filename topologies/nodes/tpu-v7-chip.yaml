# One TPU v7 as a node of a torus. Its six ICI links are one NIC.
gpu: tpu-v7
gpus: 1
