# Four Grace Hopper superchips in a full NVLink mesh, each with a Slingshot NIC, as in CSCS's Alps
# (boeschf/nccl-benchmark-on-alps-2025).
gpu: gh200
host_memory_size: 480 GB  # 120 GB for each Grace, as at Alps
gpus: 4
interconnect: nvlink-mesh
nics: 4
nic_speed: 200 Gb/s
pcie: {sockets: 4}
