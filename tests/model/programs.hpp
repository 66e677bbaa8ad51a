#pragma once

#include "gpu/kernels/estimate.hpp"
#include "model/preset_model.hpp"
#include "model/transformer_network.hpp"

namespace fabricsim::layers {

/// Of a program's GEMMs, attention and recurrences, as the GPU model counts them.
inline double product_flops(const Program& program) {
  static const Gpu gpu = gpu_named("h100-sxm");
  double total = 0;
  for (const Op& op : program) {
    const auto* launch = std::get_if<Launch>(&op);
    if (launch != nullptr &&
        (std::holds_alternative<Gemm>(launch->kernel) || std::holds_alternative<Attention>(launch->kernel) ||
         std::holds_alternative<Recurrence>(launch->kernel))) {
      total += launch->times * estimate(gpu, launch->kernel).flops.value();
    }
  }
  return total;
}

inline Bytes exchanged(const Program& program, Peers peers, Operation operation) {
  Bytes total;
  for (const Op& op : program) {
    if (const auto* exchange = std::get_if<Exchange>(&op);
        exchange != nullptr && exchange->peers == peers && exchange->operation == operation) {
      total += exchange->size;
    }
  }
  return total;
}

}  // namespace fabricsim::layers
