#include "model/kernel_timer.hpp"

#include <algorithm>
#include <utility>

namespace fabricsim::layers {

KernelTime KernelTimer::time(const Kernel& kernel, int kind) {
  auto cache = caches_.find(kind);
  if (cache == caches_.end()) {
    Gpu hot = fabric_.gpu_kinds()[kind];
    hot.power *= hot.energy.hot_share;
    hot.energy.burst = Seconds(0);
    hot.libraries.gemm.warm_cache *= cold_weights_ ? 0 : 1;
    cache = caches_.try_emplace(kind, std::move(hot)).first;
  }
  return cache->second.time(kernel);
}

KernelTime KernelTimer::time(const Launch& launch, int kind, const FrameworkKernels& kernels) {
  KernelTime once = time(launch.kernel, kind);
  if (launch.accumulated > Bytes(0)) {
    const KernelTime epilogue = time(Elementwise{launch.accumulated}, kind);
    once = epilogue.time > once.time ? epilogue : once;
  }
  if (const auto* attention = std::get_if<Attention>(&launch.kernel); attention != nullptr) {
    once.time *=
        attention->fused ? kernels.attention_time : std::max(kernels.attention_time, kernels.unfused_attention_time);
    if (attention->fused && kernels.portable_attention && fabric_.gpu_kinds()[kind].sm.staging == Staging::tma) {
      once.time *= kernels.portable_attention_time;
    }
  }
  once.time *= launch.times;
  return once;
}

}  // namespace fabricsim::layers
