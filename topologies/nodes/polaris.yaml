# A node of Argonne's Polaris: four A100s in a full mesh and two Slingshot NICs, all on the lanes of one EPYC Milan
# (argonne-lcf/user-guides). Use it with network.kind: slingshot.
base: hgx-a100-4
nics: 2
pcie: {sockets: 1, gpus_per_switch: 0}
