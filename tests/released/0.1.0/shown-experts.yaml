version: 1
name: deepseek-v3
model:
  name: deepseek-v3
  layers: 61
  hidden: 7168
  heads: 128
  kv_heads: 128
  head_dim: 192
  ffn: 18432
  gated: true
  vocab: 129280
  tied_embeddings: false
  norm: rms
  norms_per_layer: 2
  qk_norm: none
  biases: none
  rotary: true
  dropout: false
  positions: 0
  token_types: 0
  encoder: false
  window: 0
  full_attention_every: 0
  latent:
    query_rank: 1536
    kv_rank: 512
    rope_dim: 64
    value_dim: 128
  experts: 256
  experts_per_token: 8
  expert_ffn: 2048
  shared_expert_ffn: 2048
  shared_expert_gate: false
  router_bias: true
  dense_layers: 3
  experts_every: 1
  nodes_per_token: 4
  image:
    size: 224
    channels: 3
training:
  framework:
    name: deepseek
    launcher: none
    supports:
      tensor: true
      sequence_parallel: true
      context: true
      expert: true
      hybrid_sharding: true
      schedules: [1f1b, interleaved, zero-bubble]
      zero: [0, 1]
      recompute: [none, selective, full]
    defaults:
      zero: 1
      sequence_parallel: true
      flash_attention: true
      dropout: false
    overlap:
      tensor: full
      gradients: true
      weights: true
      pipeline: true
      experts: true
    kernels:
      pointwise_passes: 1.81
      image_passes: 1.43
      attention_time: 1
      portable_attention: false
      portable_attention_time: 1.66
      recomputes_by_turns: false
      fused_loss: true
      fused_gradient_accumulation: true
    communication:
      bucket: 256 MB
      bucket_per_rank: 2 MB
      network_time: 1.58
      reduce_scatter: true
      shard_logits: true
      scatter_sends: false
      balance_stages: false
      deduplicate_dispatch: true
    memory:
      fp32_gradients: always
      kept_activations: 1
      reserve: 0.07
    host:
      launch: 96.8 us
      expert_launch: 0 s
      collective_wait: 68.9 us
      send_wait: 97.9 us
      step: 2.73 ms
      jitter: 0.0008269999999999999 s
      optimizer_bandwidth: 100 GB/s
    checked:
      gpus: [p100-sxm2, v100-sxm2-16gb, v100-sxm2-32gb, a100-sxm-40gb, a100-sxm-80gb, a800-sxm, h100-sxm, h800-sxm,
             b200, gb200]
      most_gpus: 0
  precision: fp8
  sequence: 4096
  global_batch: 15360
  micro_batch: 1
  parallel:
    tensor: 1
    pipeline: 16
    context: 1
    expert: 64
    data: 64
    expert_tensor: 1
    shard: 64
  schedule: zero-bubble
  virtual_stages: 1
  sequence_parallel: false
  zero: 1
  recompute: full
  flash_attention: true
  expert_imbalance: 1
  loss_chunks: 1
  optimizer: adam
  offload: none
  frozen_layers: 0
  tokens: 14800000000000
chakra_groups: null  # those that the trace lists
prices:
  gpu_hour: null  # none
  node: null  # none
  switch: null  # none
  cable: null  # none
  kwh: null  # none
  lifetime: 5 y
power:
  node: null  # node_over_gpus x its GPUs' power limits
  node_over_gpus: 1.82
  load: 0.82
  switch: 1720 W
  pue: 1.58
failures:
  gpu_mtbf: 50700 h
  restart: 750 s
checkpoints:
  size: null  # 14 bytes for each parameter
  bandwidth_per_gpu: 122 MB/s
  time: null  # its size over the storage's rate
  interval: null  # the one that loses least
cluster:
  node:
    name: hgx-h800
    gpu:
      name: h800-sxm
      architecture: hopper
      gpcs: 8
      sms_per_tpc: 2
      sms: 132
      clock: 1980 MHz
      tensor_clock: 1830 MHz
      sm:
        schedulers: 4
        warp_size: 32
        warps: 64
        blocks: 32
        registers: 256 KiB
        shared_memory: 228 KiB
        tensor_memory: 0 B
        port_bytes_per_clock: 64
        exponentials_per_clock: 16
        vector:
          fp64: 4
          fp32: 256
          fp16: 512
          bf16: 512
        tensor:
          fp64: 0
          tf32: 2048
          fp16: 4096
          bf16: 4096
          fp8: 8192
          int8: 8192
          int4: 0
        sparsity: true
        staging: tma
        cluster: 2
      l1:
        size: 256 KiB
        bytes_per_clock: 128
        latency: 16 ns
      l2:
        size: 50 MiB
        bytes_per_clock: 32
        latency: 142 ns
      memory:
        size: 80 GiB
        bandwidth: 3350 GB/s
        latency: 348 ns
        read_efficiency: 0.95
        write_efficiency: 0.81
      nvlink:
        kind: nvlink-4
        links: 8
        total: 400 GB/s
      pcie_generation: 5
      c2c: 0 B/s
      power: 700 W
      energy:
        tensor_pj_per_flop: 0.351
        vector_pj_per_flop: 3.5
        dram_pj_per_byte: 35
        idle_share: 0.15
        hot_share: 0.8
        clock_exponent: 1.5
      die_area_mm2: 814
      data_center: true
      mig:
        slice_sms: 16
        profiles: [1g.10gb, 1g.20gb, 2g.20gb, 3g.40gb, 4g.40gb, 7g.80gb]
      libraries:
        launch: 2.51 us
        usable_cache: 0.461
        gemm:
          tensor_efficiency: 1
          vector_efficiency: 0.815
          dram_efficiency: 0.901
          step_clocks: 150
          exposed_share: 0.216
          setup: 4.0500000000000004e-07 s
          warm_cache: 0.139
          split_cost: 2.43 us
          convolution_efficiency: 0.85
          winograd_efficiency: 0.7
        attention:
          query_tile: 128
          efficiency: 0.855
          backward_efficiency: 0.9
          exposed_softmax: 0.79
          setup: 3.73 us
          energy_share: 1.11
          block_cost: 1.85 us
        streaming:
          bytes_per_thread: 32 B
          warm_cache: 0.413
          row_loads: 1.05
          layer_norm_threads: 138
          softmax_threads: 695
    gpus: 8
    interconnect: nvswitch
    sharp: true
    nvlink_domain: 8
    switch_chips: 4
    host_nvlinks: 0
    nics: 8
    nic_speed: 50 GB/s
    confidential: false
    pcie:
      generation: 5
      sockets: 2
      gpus_per_switch: 1
      socket_link: 40 GB/s
      host_memory: 300 GB/s
      peer_to_peer: true
  nodes: 128
  gpus_per_node: null  # all
  nvlink_domain: 8
  nvlink_leaf: null  # that of the NVSwitch generation
  nvlink_oversubscription: null  # that of the NVSwitch generation
  nvlink_cap: null  # none
  network:
    kind: infiniband
    topology: rail-optimized
    switch_ports: 64
    nodes_per_leaf: 32
    nodes_per_pod: null  # as the switch's ports allow
    oversubscription: 1
    spine_oversubscription: 1
    routing: adaptive
    flows_per_nic: 8
    latency: 1.88 us
    sharp: false
    gpudirect: true
    pxn: true
  links:
    pcie:
      gen2:
        bandwidth: 8 GB/s
        efficiency: 0.75
        socket_link: 6 GB/s
        host_memory: 32 GB/s
        nic_speed: 5 GB/s
      gen3:
        bandwidth: 15750 MB/s
        efficiency: 0.78
        socket_link: 10 GB/s
        host_memory: 120 GB/s
        nic_speed: 12.5 GB/s
      gen4:
        bandwidth: 31.5 GB/s
        efficiency: 0.78
        socket_link: 32 GB/s
        host_memory: 200 GB/s
        nic_speed: 25 GB/s
      gen5:
        bandwidth: 63 GB/s
        efficiency: 0.875
        socket_link: 40 GB/s
        host_memory: 300 GB/s
        nic_speed: 50 GB/s
      gen6:
        bandwidth: 121 GB/s
        efficiency: 0.875
        socket_link: 64 GB/s
        host_memory: 500 GB/s
        nic_speed: 100 GB/s
    nvlink:
      nvlink-1:
        efficiency: 0.833
        interconnect: cube-mesh
        switch: ""
      nvlink-2:
        efficiency: 0.905
        interconnect: cube-mesh
        switch: nvswitch-1
      nvlink-3:
        efficiency: 0.785
        interconnect: nvswitch
        switch: nvswitch-2
      nvlink-3-ga102:
        efficiency: 0.845
        interconnect: nvlink-pairs
        switch: ""
      nvlink-4:
        efficiency: 0.755
        interconnect: nvswitch
        switch: nvswitch-3
      nvlink-5:
        efficiency: 0.765
        interconnect: nvswitch
        switch: nvswitch-4
      nvlink-6:
        efficiency: 0.765
        interconnect: nvswitch
        switch: nvswitch-5
      xe-link:
        efficiency: 0.72
        interconnect: nvlink-mesh
        switch: ""
      xgmi:
        efficiency: 0.72
        interconnect: nvlink-mesh
        switch: ""
    nvswitch:
      nvswitch-1:
        ports: 18
        efficiency: 0.825
        sharp: false
        leaf_gpus: 16
        oversubscription: 1
        latency: 500 ns
      nvswitch-2:
        ports: 36
        efficiency: 0.785
        sharp: false
        leaf_gpus: 16
        oversubscription: 1
        latency: 500 ns
      nvswitch-3:
        ports: 64
        efficiency: 0.816
        sharp: true
        leaf_gpus: 8
        oversubscription: 2
        latency: 500 ns
      nvswitch-4:
        ports: 72
        efficiency: 0.765
        sharp: true
        leaf_gpus: 72
        oversubscription: 1
        latency: 500 ns
      nvswitch-5:
        ports: 72
        efficiency: 0.765
        sharp: true
        leaf_gpus: 72
        oversubscription: 1
        latency: 500 ns
    networks:
      efa:
        efficiency: 0.92
        send_efficiency: 0.92
        latency: 35 us
        routing: adaptive
        ordered_writes: true
        switches:
          ethernet:
            speed: 100 GB/s
            ports: 64
            latency: 1 us
            sharp: false
      ethernet:
        efficiency: 0.945
        send_efficiency: 0.92
        latency: 51.6 us
        routing: ecmp
        ordered_writes: true
        switches:
          ethernet:
            speed: 100 GB/s
            ports: 64
            latency: 1 us
            sharp: false
      infiniband:
        efficiency: 0.975
        send_efficiency: 0.92
        latency: 1.88 us
        routing: adaptive
        ordered_writes: true
        switches:
          edr:
            speed: 12.5 GB/s
            ports: 36
            latency: 4.5000000000000003e-07 s
            sharp: true
          fdr:
            speed: 7 GB/s
            ports: 36
            latency: 550 ns
            sharp: false
          hdr:
            speed: 25 GB/s
            ports: 40
            latency: 4.5000000000000003e-07 s
            sharp: true
          ndr:
            speed: 50 GB/s
            ports: 64
            latency: 4.5000000000000003e-07 s
            sharp: true
          xdr:
            speed: 100 GB/s
            ports: 144
            latency: 4.5000000000000003e-07 s
            sharp: true
      roce:
        efficiency: 0.925
        send_efficiency: 0.92
        latency: 11.1 us
        routing: adaptive
        ordered_writes: true
        switches:
          ethernet:
            speed: 100 GB/s
            ports: 64
            latency: 1 us
            sharp: false
    confidential:
      blackwell:
        host_rate: 10 GB/s
        nvlink_efficiency: 0.65
      blackwell-ultra:
        host_rate: 10 GB/s
        nvlink_efficiency: 0.65
      hopper:
        host_rate: 4 GB/s
        nvlink_efficiency: 1
      rubin:
        host_rate: 10 GB/s
        nvlink_efficiency: 0.65
    c2c_efficiency: 0.8
    staging_rate: 24.2 GB/s
  library:
    ll:
      payload: 0.5
      speed: 0.342
      start: 0 s
      ramp: 0 s
      proxy_step: 2.24 us
      network_trips: 1
      ring:
        nvlink: 861 ns
        pcie: 6.820000000000001e-07 s
        network: 2.58 us
      tree:
        nvlink: 1.14 us
        pcie: 1 us
        network: 4.75 us
    ll128:
      payload: 0.9375
      speed: 0.706
      start: 7.04 us
      ramp: 0 s
      proxy_step: 3 us
      network_trips: 1
      ring:
        nvlink: 2.15 us
        pcie: 2.5 us
        network: 7.97 us
      tree:
        nvlink: 1.11 us
        pcie: 1.9 us
        network: 6.19 us
    simple:
      payload: 1
      speed: 1
      start: 0 s
      ramp: 6.38 us
      proxy_step: 7.44 us
      network_trips: 2
      ring:
        nvlink: 3.88 us
        pcie: 3.65 us
        network: 19.6 us
      tree:
        nvlink: 3.84 us
        pcie: 6 us
        network: 5 us
    pipeline:
      exposed_latency: 0.613
      copy_step: 0.395
      fill: 1.51
      longest_fill: 4.94
      channel_headroom: 1.22
      most_channels: 64
    algorithms:
      tree_efficiency: 0.875
      pat_efficiency: 0.75
      pat_rank_latency: 2.8 us
      nvls_latency: 22.6 us
      nvls_domain_efficiency: 0.734
      nvls_tree_efficiency: 0.54
      collnet_latency: 17 us
      collnet_efficiency: 0.741
    sends:
      channels: 32
      channel_bytes: 16 MiB
      ll_bytes: 16 KiB
      peer_latency: 397 ns
      network_peer_latency: 5.18 us
      ramp: 23.7 us
      host_copy_latency: 5 us
    architectures:
      ampere:
        launch: 9.78 us
        hop_scale: 1.3
        channels: 24
        channel_rate: 9770 MB/s
        send_channel_rate: 14.5 GB/s
        pcie_efficiency: 1
        ll128: true
        tree_rate_two_nodes: 25 GB/s
        tree_rate_more_nodes: 17.8 GB/s
        nvls_channels: 16
        nvls_least_ranks: 5
        nvls_efficiency: 1
        nvls_ramp: 0 s
      blackwell:
        launch: 7.7 us
        hop_scale: 1.51
        channels: 32
        channel_rate: 22.4 GB/s
        send_channel_rate: 25.8 GB/s
        pcie_efficiency: 0.647
        ll128: true
        tree_rate_two_nodes: 44.9 GB/s
        tree_rate_more_nodes: 24 GB/s
        nvls_channels: 24
        nvls_least_ranks: 6
        nvls_efficiency: 0.79
        nvls_ramp: 44.7 us
      blackwell-ultra:
        launch: 7.7 us
        hop_scale: 1.51
        channels: 32
        channel_rate: 22.4 GB/s
        send_channel_rate: 25.8 GB/s
        pcie_efficiency: 0.647
        ll128: true
        tree_rate_two_nodes: 44.9 GB/s
        tree_rate_more_nodes: 24 GB/s
        nvls_channels: 24
        nvls_least_ranks: 6
        nvls_efficiency: 0.79
        nvls_ramp: 44.7 us
      fermi:
        launch: 10 us
        hop_scale: 2.01
        channels: 4
        channel_rate: 15.9 GB/s
        send_channel_rate: 10 GB/s
        pcie_efficiency: 0.479
        ll128: false
        tree_rate_two_nodes: 12 GB/s
        tree_rate_more_nodes: 10 GB/s
        nvls_channels: 16
        nvls_least_ranks: 5
        nvls_efficiency: 1
        nvls_ramp: 0 s
      hopper:
        launch: 4.76 us
        hop_scale: 1
        channels: 24
        channel_rate: 17.2 GB/s
        send_channel_rate: 23.5 GB/s
        pcie_efficiency: 0.65
        ll128: true
        tree_rate_two_nodes: 50.1 GB/s
        tree_rate_more_nodes: 36 GB/s
        nvls_channels: 16
        nvls_least_ranks: 5
        nvls_efficiency: 0.857
        nvls_ramp: 20 us
      kepler:
        launch: 10 us
        hop_scale: 2.01
        channels: 4
        channel_rate: 15.9 GB/s
        send_channel_rate: 10 GB/s
        pcie_efficiency: 0.479
        ll128: false
        tree_rate_two_nodes: 12 GB/s
        tree_rate_more_nodes: 10 GB/s
        nvls_channels: 16
        nvls_least_ranks: 5
        nvls_efficiency: 1
        nvls_ramp: 0 s
      maxwell:
        launch: 10 us
        hop_scale: 2.01
        channels: 4
        channel_rate: 15.9 GB/s
        send_channel_rate: 10 GB/s
        pcie_efficiency: 0.479
        ll128: false
        tree_rate_two_nodes: 12 GB/s
        tree_rate_more_nodes: 10 GB/s
        nvls_channels: 16
        nvls_least_ranks: 5
        nvls_efficiency: 1
        nvls_ramp: 0 s
      pascal:
        launch: 10 us
        hop_scale: 2.01
        channels: 4
        channel_rate: 15.9 GB/s
        send_channel_rate: 10 GB/s
        pcie_efficiency: 0.479
        ll128: false
        tree_rate_two_nodes: 12 GB/s
        tree_rate_more_nodes: 10 GB/s
        nvls_channels: 16
        nvls_least_ranks: 5
        nvls_efficiency: 1
        nvls_ramp: 0 s
      rubin:
        launch: 7.7 us
        hop_scale: 1.51
        channels: 32
        channel_rate: 45 GB/s
        send_channel_rate: 42 GB/s
        pcie_efficiency: 0.647
        ll128: true
        tree_rate_two_nodes: 90 GB/s
        tree_rate_more_nodes: 48 GB/s
        nvls_channels: 24
        nvls_least_ranks: 6
        nvls_efficiency: 0.79
        nvls_ramp: 44.7 us
      volta:
        launch: 9 us
        hop_scale: 1.2
        channels: 12
        channel_rate: 12 GB/s
        send_channel_rate: 10 GB/s
        pcie_efficiency: 0.85
        ll128: true
        tree_rate_two_nodes: 12 GB/s
        tree_rate_more_nodes: 10 GB/s
        nvls_channels: 16
        nvls_least_ranks: 5
        nvls_efficiency: 1
        nvls_ramp: 0 s
    other_architectures:
      launch: 4.95 us
      hop_scale: 1
      channels: 32
      channel_rate: 15 GB/s
      send_channel_rate: 15 GB/s
      pcie_efficiency: 0.95
      ll128: true
      tree_rate_two_nodes: 25 GB/s
      tree_rate_more_nodes: 17.8 GB/s
      nvls_channels: 16
      nvls_least_ranks: 5
      nvls_efficiency: 0.8
      nvls_ramp: 0 s
