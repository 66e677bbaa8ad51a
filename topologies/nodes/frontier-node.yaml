# A node of Oak Ridge's Frontier: four MI250Xs of two dies each, joined by xGMI, with a Slingshot NIC on each
# (olcf/olcf-user-docs). The links between dies of different packages are taken as two for each pair of packages.
gpu: mi250x
gpus: 4
interconnect: nvlink-mesh
nics: 4
nic_speed: 200 Gb/s
nics_on_gpu: true
pcie: {sockets: 1, gpus_per_switch: 0}
