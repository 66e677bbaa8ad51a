# Generations of links and switches. Rates are in one direction. (?) marks a figure that no source confirmed.
# A line marked `fit` is fitted to published nccl-tests runs by tools/fit, within the bounds that follow.

# Line rates: stas00/ml-engineering. Efficiency up to generation 4: NCCL's planning figures (src/graph/topo.h), raised
# to what one NIC is seen to carry; generation 5: 55.4 GB/s measured (ml-engineering). Socket links: NCCL's figures
# for Skylake and Emerald Rapids (src/graph/topo.h). Host memory: DDR channels times their rate (?).
pcie:
  gen2: {bandwidth: 8 GB/s, efficiency: 0.75, socket_link: 6 GB/s, host_memory: 32 GB/s, nic_speed: 40 Gb/s}  # (?)
  gen3: {bandwidth: 15.75 GB/s, efficiency: 0.78, socket_link: 10 GB/s, host_memory: 120 GB/s, nic_speed: 100 Gb/s}
  gen4: {bandwidth: 31.5 GB/s, efficiency: 0.78, socket_link: 32 GB/s, host_memory: 200 GB/s, nic_speed: 200 Gb/s}
  gen5: {bandwidth: 63 GB/s, efficiency: 0.875, socket_link: 40 GB/s, host_memory: 300 GB/s, nic_speed: 400 Gb/s}
  gen6: {bandwidth: 121 GB/s, efficiency: 0.875, socket_link: 64 GB/s, host_memory: 500 GB/s, nic_speed: 800 Gb/s}  # (?)

# A link's speed is in its GPU's file. An SM sends 128 bytes of payload in a packet of 160 or so (nccl-tests#149).
nvlink:
  nvlink-1:
    interconnect: cube-mesh
    efficiency: 0.833  # fit collectives 0.7..0.95
  nvlink-2:
    interconnect: cube-mesh
    switch: nvswitch-1
    efficiency: 0.905  # 136 GB/s on a cube mesh (Oracle's BM.GPU3.8 tutorial)
  nvlink-3:
    interconnect: nvswitch
    switch: nvswitch-2
    efficiency: 0.785  # as through its switch
  nvlink-3-ga102:
    interconnect: nvlink-pairs
    efficiency: 0.845  # 47.5 GB/s between two A40s; NCCL plans with 48
  nvlink-4:
    interconnect: nvswitch
    switch: nvswitch-3
    efficiency: 0.755  # 339 GB/s on four GH200s (boeschf/nccl-benchmark-on-alps-2025)
  nvlink-5: {interconnect: nvswitch, switch: nvswitch-4, efficiency: 0.765}  # as through its switch
  nvlink-6: {interconnect: nvswitch, switch: nvswitch-5, efficiency: 0.765}  # announced; as NVLink 5 (?)
  xgmi: {interconnect: nvlink-mesh, efficiency: 0.72}  # (?)
  xe-link: {interconnect: nvlink-mesh, efficiency: 0.72}  # (?)

# Ports: NVIDIA/open-gpu-kernel-modules (generations 2 and 3), kontronn.com (1), setloop.io (4).
# Efficiency: the plateau of a ring's bus bandwidth in nccl-tests over the ports' rate.
nvswitch:
  nvswitch-1: {ports: 18, efficiency: 0.825, leaf_gpus: 16, latency: 0.5 us}  # 124 of 150 GB/s
  nvswitch-2: {ports: 36, efficiency: 0.785, leaf_gpus: 16, latency: 0.5 us}  # 235 of 300
  # 367 of 450. NVIDIA's 256-GPU NVLink network gives each node half of its GPUs' rate.
  nvswitch-3: {ports: 64, efficiency: 0.816, sharp: true, leaf_gpus: 8, oversubscription: 2, latency: 0.5 us}
  nvswitch-4: {ports: 72, efficiency: 0.765, sharp: true, leaf_gpus: 72, latency: 0.5 us}  # 688 of 900
  nvswitch-5: {ports: 72, efficiency: 0.765, sharp: true, leaf_gpus: 72, latency: 0.5 us}  # announced (?)

# A switch with its cable costs half of the difference between one leaf and three switches, as DeepSeek measured it
# (arXiv 2505.09343): 2.8 and 3.7 us on InfiniBand, 3.6 and 5.6 us on RoCE.
networks:
  infiniband:
    efficiency: 0.975  # 390 Gb/s of 400 (Azure/azurehpc-health-checks)
    send_efficiency: 0.92  # 44.8 of 48.8 GB/s in an all-to-all (xxrjun/nccl-tests-cluster)
    latency: 1.88 us  # fit collectives 1..10
    routing: adaptive
    switches:
      fdr: {speed: 56 Gb/s, ports: 36, latency: 0.55 us}  # (?)
      edr: {speed: 100 Gb/s, ports: 36, latency: 0.45 us, sharp: true}  # (?)
      hdr: {speed: 200 Gb/s, ports: 40, latency: 0.45 us, sharp: true}
      ndr: {speed: 400 Gb/s, ports: 64, latency: 0.45 us, sharp: true}
      xdr: {speed: 800 Gb/s, ports: 144, latency: 0.45 us, sharp: true}
  # Also Slingshot. Networks built for training spray packets, or plan their routes to the same effect.
  roce:
    efficiency: 0.925  # 92.5 of 100 GB/s on Alps; 22.9 of 25 in NVIDIA/deepops
    send_efficiency: 0.92  # as InfiniBand (?)
    latency: 11.1 us  # fit collectives 2..15
    routing: adaptive
    switches: &ethernet_switches
      ethernet: {speed: 800 Gb/s, ports: 64, latency: 1 us}  # (?)
  # AWS's SRD sprays each flow over many paths, and delivers out of order.
  efa:
    efficiency: 0.92  # fit collectives 0.92..0.98
    send_efficiency: 0.92  # as InfiniBand (?)
    latency: 35 us  # fit collectives 8..60
    routing: adaptive
    switches: *ethernet_switches
  # TCP, also where it is offloaded, as in Google's TCPXO.
  ethernet:
    efficiency: 0.945  # 189 of 200 GB/s (GoogleCloudPlatform/cluster-toolkit)
    send_efficiency: 0.92  # as InfiniBand (?)
    latency: 51.6 us  # fit collectives 15..80
    routing: ecmp
    switches: *ethernet_switches

confidential:
  # Copies pass through a bounce buffer that the CPU encrypts (?). NVLink stays in the clear (NVIDIA's PPCIe guide).
  hopper: {host_rate: 4 GB/s}
  # Peer copies reach 510 GB/s (arXiv 2606.23969), of about 780 in the clear (?). The host's rate is a guess (?).
  blackwell: &blackwell {host_rate: 10 GB/s, nvlink_efficiency: 0.65}
  blackwell-ultra: *blackwell
  rubin: *blackwell  # (?)

copper_gpus: 72  # passive copper reaches 2 to 3 m (docs.nvidia.com/networking): one dense rack, or two air-cooled ones
c2c_efficiency: 0.8  # 359 of 450 GB/s on GB300 (stas00/ml-engineering)
staging_rate: 24.2 GB/s  # fit collectives 15..35
