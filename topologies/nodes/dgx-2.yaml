# NVIDIA DGX-2: two boards of eight GPUs and six NVSwitches, joined at full rate, under two levels of PCIe switches
# (kontronn.com, nccl-tests#78).
gpu: v100-sxm2-32gb
host_memory_size: 1536 GiB  # NVIDIA's datasheet
gpus: 16
interconnect: nvswitch
switch_chips: 12
nics: 8
nic_speed: 100 Gb/s  # EDR (?)
pcie:
  switches: [{socket: 0}, {socket: 0}, {socket: 1}, {socket: 1},
             {switch: 0}, {switch: 0}, {switch: 1}, {switch: 1}, {switch: 2}, {switch: 2}, {switch: 3}, {switch: 3}]
