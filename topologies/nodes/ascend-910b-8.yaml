# Eight Ascend 910Bs in a full mesh of HCCS links (arthurchiao.art). Its NICs vary by builder (?). Use it with
# network.kind: roce.
gpu: ascend-910b
gpus: 8
interconnect: nvlink-mesh
nics: 8
nic_speed: 200 Gb/s
