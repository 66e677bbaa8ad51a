#pragma once

#include "gpu/kernels/estimate.hpp"
#include "scenario/keys/gpu_keys.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {

inline const std::vector<Gpu>& catalog_gpus() {
  static const std::vector<Gpu> gpus = [] {
    std::vector<Gpu> read;
    for (const std::string& name : test_catalog().names(gpu_catalog)) {
      read.push_back(gpu_named(name));
    }
    return read;
  }();
  return gpus;
}

inline KernelEstimate estimate_of(const Gpu& gpu, const std::string& spec) { return estimate(gpu, parse_kernel(spec)); }

/// A GPU whose power never limits its clock, for tests of the other mechanisms.
inline Gpu unthrottled(const std::string& name) {
  Gpu gpu = gpu_named(name);
  gpu.power = Watts(1e6);
  return gpu;
}

}  // namespace fabricsim
