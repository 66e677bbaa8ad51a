# NVIDIA DGX A100: six NVSwitches. Each of four PCIe switches holds two GPUs and two HDR NICs (nccl#1505, Azure's ndv4-topo.xml).
gpu: a100-sxm-80gb
host_memory_size: 2 TiB  # NVIDIA's datasheet
gpus: 8
interconnect: nvswitch
switch_chips: 6
nics: 8
nic_speed: 200 Gb/s
