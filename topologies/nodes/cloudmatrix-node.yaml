# One of CloudMatrix 384's 48 nodes: eight Ascend 910Cs on seven switches, each of which leads to a plane of the rack's
# own, and 400 Gb/s of RoCE from each chip (arXiv 2506.12708, through quotations (?)).
gpu: ascend-910c
gpus: 8
interconnect: nvswitch
nvlink_domain: 384
switch_chips: 7
nics: 8
nic_speed: 400 Gb/s
nics_on_gpu: true
pcie: {sockets: 4}
