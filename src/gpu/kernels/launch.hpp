#pragma once

#include "gpu/kernels/estimate.hpp"

namespace fabricsim {

/// What one launch asks of the GPU, with its times at the highest clock.
struct Launch {
  Grid grid;
  Flops flops;
  Bytes bytes;
  ResourceTimes resources;
  Hertz clock;
  Joules math_energy;        ///< at 1 GHz
  double exposed_share = 0;  ///< of the shorter of math and data movement, what the longer does not hide
};

/// The launch's time if the power limit did not slow it: a lower bound on `run`.
Seconds unthrottled_time(const Launch& launch);

/// Runs the launch at the highest clock that the power limit sustains.
KernelEstimate run(const Gpu& gpu, const Launch& launch);

/// One launch after the other.
KernelEstimate followed_by(const KernelEstimate& first, const KernelEstimate& second);

Joules math_energy(const Gpu& gpu, const MathUnit& unit, Precision precision, Flops flops);
Seconds dram_time(const Gpu& gpu, Bytes read, Bytes written);

/// The share of a kernel's data that earlier kernels have left in the cache: all of it up to half of the cache's
/// `warm_cache` share, and none from that whole share on.
double warm_share(const Gpu& gpu, Bytes data, double warm_cache);
Seconds load_latency(const Gpu& gpu, double warm);

/// The time to move `total` through a cache, of which `busiest_sm` goes through one SM's port.
Seconds cache_time(const Gpu& gpu, const Cache& cache, Bytes total, Bytes busiest_sm);

}  // namespace fabricsim
