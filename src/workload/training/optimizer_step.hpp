#pragma once

#include "workload/training/setup.hpp"

namespace fabricsim::trainer {

/// An offloaded update runs in this many pieces, so that both directions of the host's link work while the host does.
inline constexpr int offload_pieces = 8;

/// What one GPU does once its gradients are reduced.
struct OptimizerStep {
  Program kernels;
  /// One piece of an offloaded update: gradients to the host, its time, weights back. All zero without offload.
  Bytes to_host;
  Seconds on_host;
  Bytes from_host;
};

OptimizerStep optimizer_step(const Setup& setup, const Weights& weights);

}  // namespace fabricsim::trainer
