#include "gpu/kernels/estimate.hpp"

#include <algorithm>

#include "gpu/kernels/kernel_models.hpp"

namespace fabricsim {

KernelEstimate estimate(const Gpu& gpu, const Kernel& kernel) {
  return std::visit([&](const auto& known) { return model_kernel(gpu, known); }, kernel);
}

Resource bottleneck(const KernelEstimate& estimate) {
  return std::ranges::max(all_values<Resource>(), {}, [&](Resource resource) { return estimate.resources[resource]; });
}

Bound bound(const KernelEstimate& estimate) {
  const Resource longest = bottleneck(estimate);
  if (longest == Resource::math) {
    return Bound::compute;
  }
  return longest <= Resource::dram ? Bound::memory : Bound::latency;
}

}  // namespace fabricsim
