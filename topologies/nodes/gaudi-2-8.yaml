# Intel's board of eight Gaudi 2s: a full mesh of three ports a pair, and each chip's other three as its NIC
# (stas00/ml-engineering). Use it with network.kind: roce.
gpu: gaudi-2
gpus: 8
interconnect: nvlink-mesh
