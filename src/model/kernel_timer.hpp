#pragma once

#include <map>

#include "fabric/fabric.hpp"
#include "gpu/kernels/kernel_cache.hpp"
#include "model/block.hpp"

namespace fabricsim::layers {

/// The times of launches on a fabric's GPUs, each as hot as a long run leaves it.
class KernelTimer {
 public:
  /// With `cold_weights` no GEMM finds its operands in a cache, however small they are.
  explicit KernelTimer(const Fabric& fabric, bool cold_weights = false)
      : fabric_(fabric), cold_weights_(cold_weights) {}

  /// As the framework runs it on a kind of GPU.
  KernelTime time(const Launch& launch, int kind, const FrameworkKernels& kernels);

 private:
  KernelTime time(const Kernel& kernel, int kind);

  const Fabric& fabric_;
  bool cold_weights_;
  std::map<int, KernelCache> caches_;  ///< by kind of GPU
};

}  // namespace fabricsim::layers
