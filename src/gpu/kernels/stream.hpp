#pragma once

#include "gpu/kernels/estimate.hpp"

namespace fabricsim {

/// One pass over memory, with too little math to need tiles.
struct Stream {
  std::string_view algorithm = "one pass";
  Bytes read;
  Bytes written;
  Bytes cached_reads;  ///< further reads of the same data, which L2 serves
  Flops flops;         ///< on the vector units
  Precision precision = Precision::fp32;
  double threads = 0;      ///< 0: one for each `bytes_per_thread`
  Bytes bytes_per_thread;  ///< in flight; 0: what the library's kernels keep
  int threads_per_block = 256;
  bool cold = false;  ///< otherwise the kernel before has left data that is small enough in the cache
};

KernelEstimate model_stream(const Gpu& gpu, const Stream& stream);

}  // namespace fabricsim
