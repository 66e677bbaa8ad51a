# What NCCL's kernels cost. docs/collectives.md has the formulas. A line marked `fit` is fitted to published nccl-tests
# runs by tools/fit, within the bounds that follow; the other figures are NCCL 2.30's own (src/graph/tuning.cc,
# src/enqueue.cc), unless they are marked (?) as unconfirmed.

ll:
  payload: 0.5
  slice: 32 KiB
  handshake_share: 0.5  # its buffers are in host memory, and need no flush: one trip of two
  speed: 0.369  # fit collectives 0.2..0.6
  proxy_step: 2.43 us  # fit collectives 0.5..2.5
  ring:
    nvlink: 0.903 us  # fit collectives 0.4..1.5
    pcie: 0.719 us  # fit collectives 0.5..2.5
    network: 3.85 us  # fit collectives 0..10
  tree:
    nvlink: 1.27 us  # fit collectives 0.5..1.3
    pcie: 1 us
    network: 3.5 us  # NCCL's 5, less InfiniBand's own latency
ll128:
  payload: 0.9375
  slice: 562.5 KiB
  speed: 0.816  # fit collectives 0.5..1
  start: 9.71 us  # fit collectives 2..20
  proxy_step: 3.97 us  # fit collectives 1..6
  ring:
    nvlink: 2.06 us  # fit collectives 1..4
    pcie: 2.5 us
    network: 3.08 us  # fit collectives 1..15
  tree:
    nvlink: 0.777 us  # fit collectives 0.6..2.5
    pcie: 1.9 us
    network: 7 us  # NCCL's 8.5, likewise
simple:
  payload: 1
  slice: 2 MiB
  ramp: 4.62 us  # fit collectives 0..40
  proxy_step: 5.33 us  # fit collectives 3..10
  network_trips: 2
  ring:
    nvlink: 5.41 us  # fit collectives 1.5..7
    pcie: 5.7 us
    network: 19.6 us  # 14, which NCCL multiplies by 1.4
  tree:
    nvlink: 6 us  # fit collectives 2..6
    pcie: 4 us
    network: 7 us  # fit collectives 7..20

pipeline:
  exposed_latency: 0.8  # fit collectives 0.4..0.8
  copy_step: 0.4  # fit collectives 0..0.4
  fill: 2.14  # fit collectives 0..3
  longest_fill: 4.46  # fit collectives 0.5..10
  channel_headroom: 1.2  # fit collectives 1.2..3
  most_channels: 64
  staged_hop_scale: 2  # fit collectives 1..2
  late_share: 0.012  # fit collectives 0.002..0.05
  lateness: 4.44 us  # fit collectives 0..15

algorithms:
  tree_efficiency: 0.875  # 556 GB/s on eight B200s, whose ring reaches 698
  tree_handshake: 0.427  # fit collectives 0..1
  pat_efficiency: 0.75
  pat_rank_latency: 2.8 us
  nvls_latency: 18.6 us  # fit collectives 5..40
  nvls_domain_efficiency: 0.795  # fit collectives 0.5..1
  nvls_head_latency: 1.07 us  # fit collectives 0..4
  collnet_latency: 17 us
  collnet_efficiency: 0.739  # fit collectives 0.5..1

sends:
  channels: 32
  channel_bytes: 16 MiB
  ll_bytes: 16 KiB
  peer_latency: 0.439 us  # fit collectives 0..1.5
  network_peer_latency: 5.06 us  # fit collectives 1..10
  ramp: 25 us  # fit collectives 0..25
  network_ramp: 67.1 us  # fit collectives 0..80
  host_copy_latency: 5 us  # (?)
  pcie_speed: 0.756  # fit collectives 0.5..1
  peer_loss: 0.02  # fit collectives 0..0.02
  staged_efficiency: 0.686  # fit collectives 0.5..1

# DeepEP, on H800s with 400 Gb/s each (deepseek-ai/DeepEP, docs/legacy.md).
experts:
  sms: 20  # arXiv 2412.19437
  efficiency: 0.86  # its dispatch reaches 153 GB/s within a node
  forwarding_efficiency: 0.77  # and 43 GB/s between two, where NVLink is the limit
  notify_latency: 20 us  # (?)
  low_latency: 27.9 us  # fit collectives 10..50

architectures:
  maxwell: &before_volta
    launch: 10 us  # (?)
    hop_scale: 1.73  # fit collectives 1..4
    channels: 4
    channel_rate: 15.9 GB/s  # fit collectives 10..30
    send_channel_rate: 10 GB/s  # (?)
    pcie_efficiency: 0.48  # fit collectives 0.3..1
    ll128: false
    tree_rate_two_nodes: 12 GB/s  # as Volta (?)
    tree_rate_more_nodes: 10 GB/s
  fermi: *before_volta
  kepler: *before_volta
  pascal: *before_volta
  volta:
    launch: 9 us  # as Ampere (?)
    hop_scale: 1.2  # as Ampere (?)
    channels: 12
    channel_rate: 12 GB/s  # fit collectives 12..20
    send_channel_rate: 10 GB/s  # (?)
    pcie_efficiency: 0.85  # (?)
    tree_rate_two_nodes: 12 GB/s  # two V100 nodes run no faster than a ring (NVIDIA/deepops)
    tree_rate_more_nodes: 10 GB/s
  ampere:
    launch: 9.01 us  # fit collectives 4..12
    hop_scale: 1.3  # fit collectives 0.8..1.3
    channels: 24
    channel_rate: 9.12 GB/s  # fit collectives 8..14
    send_channel_rate: 16 GB/s  # fit collectives 6..16
    tree_rate_two_nodes: 25 GB/s  # NCCL's 23.6 is a bus bandwidth of 16 ranks
    tree_rate_more_nodes: 17.8 GB/s
  hopper:
    launch: 4.53 us  # fit collectives 2..9
    channels: 24
    channel_rate: 16.9 GB/s  # fit collectives 14..22
    send_channel_rate: 24.7 GB/s  # fit collectives 10..26
    pcie_efficiency: 0.65  # 35 of 55 GB/s (NVIDIA/nvbandwidth#24)
    tree_rate_two_nodes: 50.1 GB/s  # fit collectives 38..52
    tree_rate_more_nodes: 36 GB/s
    nvls_channels: 16
    nvls_least_ranks: 5  # as seen on H200s (stas00/ml-engineering)
    nvls_efficiency: 0.855  # fit collectives 0.855..1
    nvls_ramp: 25.5 us  # fit collectives 0..60
    nvls_tree_rate: 357 GB/s  # fit collectives 280..400
  blackwell: &blackwell
    launch: 8.9 us  # fit collectives 4..12
    hop_scale: 1.02  # fit collectives 0.8..2
    channels: 32
    channel_rate: 23.1 GB/s  # fit collectives 18..28
    send_channel_rate: 25.9 GB/s  # fit collectives 14..28
    pcie_efficiency: 0.87  # fit collectives 0.85..1
    pcie_rate: 47 GB/s  # a ring of eight RTX PRO 6000s reaches 46 from peer to peer
    pcie_launch: 5 us  # as Ada's cards
    tree_rate_two_nodes: 42.6 GB/s  # fit collectives 38..52
    tree_rate_more_nodes: 24 GB/s
    nvls_channels: 24
    nvls_channels_between_nodes: 32
    nvls_least_ranks: 6  # as seen on B200s
    nvls_efficiency: 0.806  # fit collectives 0.6..1
    nvls_ramp: 54.3 us  # fit collectives 0..120
    nvls_tree_rate: 444 GB/s  # fit collectives 380..600
  blackwell-ultra: *blackwell
  rubin:  # Blackwell's kernels, with channels as much faster as its links (?)
    <<: *blackwell
    channel_rate: 45 GB/s
    send_channel_rate: 42 GB/s
    tree_rate_two_nodes: 90 GB/s
    tree_rate_more_nodes: 48 GB/s
    nvls_tree_rate: 880 GB/s
  # RCCL. A compute unit copies less than an SM does, so it starts more channels. Its tuner (ROCm/rccl, src/graph/tuning.cc)
  # lets a tree reach 1.61 of a ring's 50 GB/s for each NIC between two nodes, and 1.08 between more.
  cdna3: &rccl
    launch: 6.99 us  # fit collectives 3..15
    hop_scale: 0.526  # fit collectives 0.3..1.5
    channels: 56  # eight for each of the seven rings of a mesh (?)
    channel_rate: 6.14 GB/s  # fit collectives 5.5..10
    send_channel_rate: 10 GB/s  # (?)
    pcie_efficiency: 0.85  # (?)
    tree_rate_two_nodes: 40 GB/s
    tree_rate_more_nodes: 27 GB/s
  cdna2: *rccl  # (?)
  cdna4:  # with channels as much faster as its links (?)
    <<: *rccl
    channel_rate: 8.3 GB/s
    send_channel_rate: 12 GB/s
  generic: &generic  # a chip that is given by its datasheet: Hopper's kernels, with channels that fill any link of today
    launch: 7 us
    channels: 48
    channel_rate: 20 GB/s
    send_channel_rate: 24 GB/s
    pcie_efficiency: 0.85
    tree_rate_two_nodes: 42 GB/s
    tree_rate_more_nodes: 27 GB/s
    nvls_efficiency: 0.8
  gaudi: *generic  # (?)

# Ada, and whatever has no entry above.
other_architectures:
  launch: 5.15 us  # fit collectives 2..10
  channels: 32
  channel_rate: 15 GB/s  # (?)
  send_channel_rate: 15 GB/s  # (?)
  tree_rate_two_nodes: 25 GB/s  # as Ampere (?)
  tree_rate_more_nodes: 17.8 GB/s
  nvls_efficiency: 0.8  # (?)

# What NCCL assumes when it chooses. None of this is fitted, and no reported time comes from it.
tuner:
  nic_share: 0.96
  tree_share: 0.92
  ll:
    ring: {base: 6.6 us, nvlink: 0.6 us, pcie: 1 us, network: 2.7 us}
    tree: {base: 6.8 us, nvlink: 0.6 us, pcie: 1 us, network: 5 us}
    post: 1 us
    ring_share: 0.5
    tree_share: 0.263
    lone_tree_share: 0.263
    tree_by_size: [1, 1, 1, 1, 0.9, 0.8, 0.7, 0.7, 0.7, 0.7, 0.6, 0.5, 0.4, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
  ll128:
    ring: {base: 14 us, nvlink: 1.9 us, pcie: 2.5 us, network: 4 us}
    tree: {base: 14 us, nvlink: 1.25 us, pcie: 1.9 us, network: 8.5 us}
    post: 1 us
    ring_share: 0.92
    tree_share: 0.9375
    lone_tree_share: 0.778
    tree_by_size: [1, 1, 1, 1, 1, 0.9, 0.8, 0.8, 0.8, 0.7, 0.6, 0.6, 0.6, 0.6, 0.6, 0.6, 0.8, 0.9, 0.9, 0.9, 0.9]
  simple:
    ring: {base: 8.4 us, nvlink: 3.4 us, pcie: 5.7 us, network: 14 us}
    tree: {base: 8.4 us, nvlink: 4 us, pcie: 4 us, network: 14 us}
    post: 3 us
    tree_by_size: [0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.8, 0.7, 0.6, 0.6, 0.5, 0.5, 0.5, 0.5, 0.6, 0.7, 0.8, 0.7, 0.7, 0.8, 0.9, 0.9]
  nvls: {nvlink: 25 us, network: 18 us}
  nvls_tree: {nvlink: 25 us, network: 20.9 us}
  collnet: {nvlink: 2.8 us, pcie: 2.8 us, network: 30 us}
  pat: {base: 8 us, network: 4 us}
  # Between nodes LL's cap goes by the CPU: here AMD's with Ampere, as in a DGX A100, and otherwise Intel's.
  architectures:
    volta: &assumed_volta
      ll: {one: 39 GB/s, two: 39 GB/s, more: 20.4 GB/s}
      ring_ll128: 20 GB/s
      tree_ll128: {one: 20 GB/s, two: 20 GB/s, more: 20 GB/s}
      tree: {one: 26.5 GB/s, two: 18.5 GB/s, more: 10 GB/s}
      ring_plateau: 1.9
    pascal: *assumed_volta
    turing: *assumed_volta
    ampere: &assumed_ampere
      ll: {one: 87.7 GB/s, two: 22.5 GB/s, more: 19 GB/s}
      ring_ll128: 20 GB/s
      tree_ll128: {one: 20 GB/s, two: 20 GB/s, more: 20 GB/s}
      tree: {one: 24 GB/s, two: 23.6 GB/s, more: 17.8 GB/s}
      ring_plateau: 1.4
    ada: *assumed_ampere
    hopper:
      ll: {one: 141 GB/s, two: 39 GB/s, more: 20.4 GB/s}
      ring_ll128: 36.7 GB/s
      tree_ll128: {one: 36.7 GB/s, two: 36.7 GB/s, more: 29 GB/s}
      tree: {one: 38.7 GB/s, two: 41.4 GB/s, more: 36 GB/s}
      nvls_tree: {one: 57.7 GB/s, two: 57.7 GB/s, more: 45.5 GB/s}
      nvls_share: 0.85
      ring_plateau: 1.4
    blackwell: &assumed_blackwell
      ll: {one: 282 GB/s, two: 39 GB/s, more: 20.4 GB/s}
      ring_ll128: 40 GB/s
      tree_ll128: {one: 55.6 GB/s, two: 31.67 GB/s, more: 20 GB/s}
      tree: {one: 70 GB/s, two: 42.8 GB/s, more: 24 GB/s}
      nvls_tree: {one: 96 GB/s, two: 96 GB/s, more: 80 GB/s}
      nvls_share: 0.74
      derates_nvls_tree: true
      ring_plateau: 1.4
    blackwell-ultra: *assumed_blackwell
