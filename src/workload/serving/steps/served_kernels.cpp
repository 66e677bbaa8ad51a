#include "workload/serving/steps/served_kernels.hpp"

#include <algorithm>

namespace fabricsim::server {

std::optional<Bytes> traffic_of(const layers::Launch& launch) {
  if (const auto* pass = std::get_if<Elementwise>(&launch.kernel)) {
    return launch.times * pass->bytes;
  }
  if (const auto* norm = std::get_if<LayerNorm>(&launch.kernel)) {
    return 2 * static_cast<double>(norm->m * norm->n) * fabricsim::element_size(norm->precision);
  }
  if (const auto* lookup = std::get_if<Embedding>(&launch.kernel)) {
    return 2 * static_cast<double>(lookup->tokens * lookup->hidden) * fabricsim::element_size(lookup->precision);
  }
  return std::nullopt;
}

Seconds ServedKernels::scaled(const Kernel& kernel, double times) {
  Seconds longest;
  for (const int kind : gpus_.kinds) {
    const Seconds launch = fabric_.gpu_kinds()[kind].libraries.launch;
    const Seconds work = timer_.time({kernel}, kind, {}).time - launch;
    longest = std::max(longest, times * work + setup_.serving.engine.kernels.launch_share * launch);
  }
  return longest / gpus_.speed;
}

Seconds ServedKernels::pass_time(Bytes traffic) { return scaled(Elementwise{traffic}, 1); }

Seconds ServedKernels::time(const layers::Launch& launch, bool decodes) {
  const EngineKernels& engine = setup_.serving.engine.kernels;
  if (const auto* gemm = std::get_if<Gemm>(&launch.kernel)) {
    const Bytes operand = fabricsim::element_size(gemm->precision);
    const double unpacking = gemm->weight_size.value_or(operand) < operand ? engine.packed_time : 1;
    const double library = launch.scope == layers::Scope::routed ? engine.expert_time : engine.gemm_time;
    return scaled(*gemm, launch.times * library * unpacking);
  }
  Kernel kernel = launch.kernel;
  if (auto* attention = std::get_if<Attention>(&kernel)) {
    attention->cached_size = std::min(setup_.cached_size, fabricsim::element_size(attention->precision));
  }
  return scaled(kernel, launch.times * (decodes ? engine.decode_attention_time : engine.attention_time));
}

}  // namespace fabricsim::server
