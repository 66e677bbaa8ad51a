# AWS p4d: the A100 board with four EFA devices (aws-samples/awsome-distributed-training). Use it with network.kind: efa.
base: dgx-a100
gpu: a100-sxm-40gb
host_memory_size: 1152 GiB  # AWS's instance table
nics: 4
nic_speed: 100 Gb/s
