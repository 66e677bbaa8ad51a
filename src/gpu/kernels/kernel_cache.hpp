#pragma once

#include <map>
#include <utility>

#include "gpu/kernels/estimate.hpp"

namespace fabricsim {

struct KernelTime {
  Seconds time;
  bool memory_bound = false;
};

/// The times of kernels on one GPU. Each is estimated once, and every field of a kernel tells it from another.
class KernelCache {
 public:
  explicit KernelCache(Gpu gpu) : gpu_(std::move(gpu)) {}

  KernelTime time(const Kernel& kernel) {
    if (const auto found = times_.find(kernel); found != times_.end()) {
      return found->second;
    }
    const KernelEstimate estimated = estimate(gpu_, kernel);
    return times_[kernel] = {estimated.time, bound(estimated) == Bound::memory};
  }

 private:
  Gpu gpu_;
  std::map<Kernel, KernelTime> times_;
};

}  // namespace fabricsim
