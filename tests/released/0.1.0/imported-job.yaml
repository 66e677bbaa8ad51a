# From h100-dump.xml (NCCL topology XML) and tree.conf (Slurm topology.conf) and small-experts.json (Hugging Face
# config.json): 64 GPUs in 16 nodes, and a model of 56,489,264 parameters.
# Assumed (change any with --set):
# - Left out as being for storage or management: 1 NIC, slower than the others or farther from the GPUs.
# - Every host in the file is such a node, login and storage hosts too.
# - All NICs of a node go to its one leaf. If a switch in the file stands for one leaf on each rail, set
#   cluster.network.topology=rail-optimized.
# - cluster.network.oversubscription is 1: the file does not count uplinks.
cluster:
  node:
    gpu: h100-sxm
    gpus: 4
    interconnect: nvswitch
    nics: 4
    nic_speed: 400 Gb/s
    pcie:
      generation: 5
      sockets: 2
      gpus_per_switch: 1
  network:
    kind: roce
    topology: fat-tree
    nodes_per_leaf: 4
    nodes_per_pod: 8
  nodes: 16
model:
  name: small-experts
  layers: 4
  hidden: 512
  heads: 8
  vocab: 32000
  ffn: 1536
  tied_embeddings: false
  dropout: false
  gated: true
  experts: 16
  experts_per_token: 2
  expert_ffn: 256
  dense_layers: 1
  head_dim: 48
  latent:
    query_rank: 128
    kv_rank: 64
    rope_dim: 16
    value_dim: 32
  shared_expert_ffn: 256
  router_bias: true
training:
  global_batch: 256
