#pragma once

#include "workload/training/step_plan.hpp"

namespace fabricsim::trainer {

/// An offloaded update runs in this many pieces, so that both directions of the host's link work while the host does.
inline constexpr int offload_pieces = 8;

/// What one GPU does once its gradients are reduced.
struct OptimizerStep {
  Program kernels;
  /// One piece of an offloaded update: its time, and what has to go to the host and back. All zero without offload.
  Bytes to_host;
  Seconds on_host;
  Bytes from_host;
};

OptimizerStep optimizer_step(const StepPlan& plan, int stage);

/// One GPU's share of the moments and the fp32 weights.
Bytes optimizer_state(const Setup& setup, const Weights& weights);

}  // namespace fabricsim::trainer
