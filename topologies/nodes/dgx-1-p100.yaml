# NVIDIA DGX-1: a hybrid cube mesh. Each of four PCIe switches holds two GPUs and one NIC (published nvidia-smi matrices).
gpu: p100-sxm2
host_memory_size: 512 GiB  # NVIDIA's datasheet
gpus: 8
interconnect: cube-mesh
nics: 4
nic_speed: 100 Gb/s  # EDR (?)
pcie:
  gpus_per_switch: 2
  socket_link: 6 GB/s  # Broadwell, in NCCL's src/graph/topo.h
