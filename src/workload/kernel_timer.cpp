#include "workload/kernel_timer.hpp"

#include <stdexcept>

#include "gpu/kernels/estimate.hpp"

namespace fabricsim::trainer {
namespace {

using KernelFields = std::array<double, 12>;

template <class... Field>
KernelFields as_fields(Field... field) {
  return {static_cast<double>(field)...};
}

KernelFields fields_of(const Gemm& gemm) { return as_fields(gemm.m, gemm.n, gemm.k, gemm.precision, gemm.batch); }
KernelFields fields_of(const Attention& attention) {
  return as_fields(attention.sequence, attention.batch, attention.heads, attention.kv_heads, attention.head_dim,
                   attention.value_dim, attention.kv_sequence, attention.window, attention.causal, attention.fused,
                   attention.backward, attention.precision);
}
KernelFields fields_of(const Convolution& layer) {
  return as_fields(layer.batch, layer.in_channels, layer.out_channels, layer.height, layer.width, layer.filter,
                   layer.stride, layer.pass, layer.precision);
}
KernelFields fields_of(const Elementwise& pass) { return as_fields(pass.bytes.value()); }
KernelFields fields_of(const LayerNorm& norm) { return as_fields(norm.m, norm.n, norm.precision, norm.backward); }
KernelFields fields_of(const Softmax& rows) { return as_fields(rows.m, rows.n, rows.precision, rows.backward); }
KernelFields fields_of(const Embedding& table) {
  return as_fields(table.tokens, table.hidden, table.precision, table.backward);
}
KernelFields fields_of(const OptimizerUpdate& update) {
  return as_fields(update.parameters, update.bytes_per_parameter.value());
}
/// Training launches no other kind.
template <class Other>
KernelFields fields_of(const Other& /*kernel*/) {
  throw std::logic_error("a training step holds a kernel that its timer cannot tell apart");
}

}  // namespace

KernelTime KernelTimer::time(const Kernel& kernel, int kind) {
  Signature signature{1.0 * kind, static_cast<double>(kernel.index())};
  const KernelFields fields = std::visit([](const auto& of_kind) { return fields_of(of_kind); }, kernel);
  std::copy(fields.begin(), fields.end(), signature.begin() + 2);
  const auto found = times_.find(signature);
  if (found != times_.end()) {
    return found->second;
  }
  Gpu hot = fabric_.gpu_kinds()[kind];
  hot.power *= hot.energy.hot_share;
  const KernelEstimate estimated = estimate(hot, kernel);
  return times_[signature] = {estimated.time, bound(estimated) == Bound::memory};
}

KernelTime KernelTimer::time(const Launch& launch, int kind, const FrameworkKernels& kernels) {
  KernelTime once = time(launch.kernel, kind);
  if (launch.accumulated > Bytes(0)) {
    const KernelTime epilogue = time(Elementwise{launch.accumulated}, kind);
    once = epilogue.time > once.time ? epilogue : once;
  }
  if (const auto* attention = std::get_if<Attention>(&launch.kernel); attention != nullptr) {
    once.time *= kernels.attention_time;
    if (attention->fused && kernels.portable_attention && fabric_.gpu_kinds()[kind].sm.staging == Staging::tma) {
      once.time *= kernels.portable_attention_time;
    }
  }
  once.time *= launch.times;
  return once;
}

}  // namespace fabricsim::trainer
