#pragma once

#include "gpu/kernels/estimate.hpp"

namespace fabricsim {

/// What one thread block holds while it runs.
struct BlockNeeds {
  int threads = 256;
  Bytes registers;
  Bytes shared_memory;
  Bytes tensor_memory;
};

/// Places `blocks` such blocks on the SMs. `blocks_per_sm` is zero if not even one fits.
Grid place_blocks(const Gpu& gpu, const BlockNeeds& needs, double blocks);

}  // namespace fabricsim
