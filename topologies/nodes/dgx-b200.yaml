# NVIDIA DGX B200: two NVSwitches with nine links to each GPU (kontronn.com, stas00/ml-engineering).
gpu: b200
host_memory_size: 2 TiB  # NVIDIA's datasheet
gpus: 8
interconnect: nvswitch
switch_chips: 2
nics: 8
nic_speed: 400 Gb/s  # (?)
