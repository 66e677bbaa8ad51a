# One tray of a GB200 NVL72: four GPUs on NVLink-C2C to two Grace CPUs. Eighteen trays and eighteen NVSwitches make a
# rack (setloop.io, stas00/ml-engineering).
gpu: gb200
host_memory_size: 960 GB  # 480 GB for each Grace
gpus: 4
interconnect: nvswitch
nvlink_domain: 72
switch_chips: 1
nics: 4
nic_speed: 400 Gb/s
