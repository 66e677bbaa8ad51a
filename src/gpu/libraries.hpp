#pragma once

#include "core/quantity.hpp"

// How well the vendor's kernels use an architecture. scenario/keys/gpu_keys.cpp explains every field.
namespace fabricsim {

struct GemmLibrary {
  double tensor_efficiency = 0.95;
  double vector_efficiency = 0.9;
  double vector_operand_flops = 0;
  double dram_efficiency = 1;
  double step_clocks = 0;
  double exposed_share = 0.1;
  Seconds setup{0.5e-6};
  Seconds split_cost{2e-6};
  double warm_cache = 0;
  double convolution_efficiency = 0.85;
  double winograd_efficiency = 0.7;
};

struct AttentionLibrary {
  int query_tile = 128;
  double efficiency = 0.85;
  double backward_efficiency = 0.85;
  double exposed_softmax = 0.5;
  Seconds setup{5e-6};
  Seconds block_cost{1e-6};
  double energy_share = 1;
  bool packs_heads = false;
  Seconds decode_setup{8e-6};
  Seconds decode_block_cost{1e-6};
};

struct StreamingLibrary {
  Bytes bytes_per_thread{16};
  double warm_cache = 0.5;
  double row_loads = 1;
  double layer_norm_threads = 128;
  double softmax_threads = 512;
};

struct Libraries {
  Seconds launch{2e-6};
  double usable_cache = 0.5;
  GemmLibrary gemm;
  AttentionLibrary attention;
  StreamingLibrary streaming;
};

}  // namespace fabricsim
