# NVIDIA DGX H100: four NVSwitches, and an NDR NIC on each GPU's own PCIe switch (nccl#1264, stas00/ml-engineering).
gpu: h100-sxm
host_memory_size: 2 TiB  # NVIDIA's datasheet
gpus: 8
interconnect: nvswitch
switch_chips: 4
nics: 8
nic_speed: 400 Gb/s
