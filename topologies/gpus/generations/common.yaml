# What every GPU shares unless its generation says otherwise.
#
# Throughout this folder, a figure marked (?) is unconfirmed, and one marked `fit` was fitted by fabricsim-fit to the
# kernel times that aiconfigurator, DeepBench, LLMCompass, NeuSight and Vidur publish (docs/fitting.md).
# "gpu-benches" is github.com/RRZE-HPC/gpu-benches, and "ml-engineering" is github.com/stas00/ml-engineering.
# Memory is sold in GB that are in fact GiB. A size in MiB is what nvidia-smi shows, after ECC and the firmware (from
# aiconfigurator's system files and modal-labs/modal-client#2797).
sm:
  port_bytes_per_clock: 64  # (?)
memory:
  read_efficiency: 0.9
  write_efficiency: 0.8
energy:
  dram_pj_per_byte: 35  # HBM, at about 4 pJ a bit (?)
  idle_share: 0.15  # (?)
  hot_share: 0.682  # fit training 0.4..1
  clock_exponent: 1.5  # voltage squared, which rises more slowly than the clock (?)
libraries:
  launch: 2.79 us  # fit kernels 0.5..5
  usable_cache: 0.41  # fit kernels 0.2..0.9
  gemm:
    tensor_efficiency: 1  # what they lose is in step_clocks
    vector_efficiency: 0.9
    vector_operand_flops: 13.2  # fit kernels 0..60
    dram_efficiency: 0.903  # fit kernels 0.6..1
    step_clocks: 20.4  # fit kernels 2..200
    exposed_share: 0.179  # fit kernels 0.02..0.6
    setup: 7.85 us  # fit kernels 0.1..15
    split_cost: 2.42 us  # fit kernels 0.5..8
    warm_cache: 0.137  # fit kernels 0.02..1
    convolution_efficiency: 0.85  # (?)
    winograd_efficiency: 0.7  # (?)
  attention:
    efficiency: 0.7
    backward_efficiency: 0.9  # FlashAttention-2 and -3 report about this of their forward rates (?)
    exposed_softmax: 0.5
    setup: 4 us
    block_cost: 1 us
    decode_setup: 8 us  # as on Hopper (?)
    decode_block_cost: 1 us
    energy_share: 1.15  # fit kernels 0.5..1.5
  streaming:
    bytes_per_thread: 32 B  # two 16-byte loads
    warm_cache: 0.384  # fit kernels 0.1..1
    row_loads: 1.06  # fit kernels 0.5..4
    layer_norm_threads: 156  # fit kernels 64..1024
    softmax_threads: 784  # fit kernels 64..1024
