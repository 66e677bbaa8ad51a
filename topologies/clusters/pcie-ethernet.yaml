# Four PCIe servers on one 100 Gb/s Ethernet switch. The hosts' CPUs carry its TCP.
cluster:
  node: {base: pcie-a100-8, nics: 1, nic_speed: 100 Gb/s}
  nodes: 4
  network: {kind: tcp, topology: single-switch}
