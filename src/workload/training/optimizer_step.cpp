#include "workload/training/optimizer_step.hpp"

#include <cmath>

#include "workload/training/data_parallel.hpp"

namespace fabricsim::trainer {

OptimizerStep optimizer_step(const Setup& setup, const Weights& weights) {
  OptimizerStep step;
  const double own = std::ceil(shard_of(setup, weights.trained));
  if (own == 0) {
    return step;
  }
  const Bytes weight = element_size(setup.wide);
  const Bytes gradient = setup.gradient_size();
  // It reads the gradient, rewrites the state, and writes the weight, which in fp32 it must also read.
  const Bytes update = gradient + 2 * setup.optimizer_state_size() + (weight < Bytes(4) ? weight : 2 * weight);
  // Clipping reads the gradients for their norm and then scales them; the whole buffer is cleared for the next step.
  const double buffer = setup.zero > 1 ? own : weights.trained.total();
  Bytes around = (3 * own + buffer) * gradient;
  if (setup.narrow()) {
    around += (setup.zero == 3 ? own : weights.trained.total()) * (weight + 2 * element_size(setup.matmul));
  }
  const double passes = setup.framework.kernels.pointwise_passes;
  step.kernels.emplace_back(Launch{.kernel = Elementwise{around}, .times = passes});

  if (setup.training.offload == Offload::none) {
    step.kernels.emplace_back(Launch{.kernel = OptimizerUpdate{static_cast<Count>(own), update}, .times = passes});
    return step;
  }
  const double piece = own / offload_pieces;
  const int sharers = std::min(setup.hardware.node_size(), setup.layout.gpus());
  step.to_host = piece * gradient;
  step.on_host = piece * update / (setup.framework.host.optimizer_bandwidth / sharers);
  step.from_host = piece * weight;
  return step;
}

}  // namespace fabricsim::trainer
