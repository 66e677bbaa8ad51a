#include "workload/training/optimizer_step.hpp"

#include <cmath>

#include "workload/training/data_parallel.hpp"

namespace fabricsim::trainer {
namespace {

/// Each matrix's update falls to one of the ranks that shard its state.
void add_updates_of_blocks(const StepPlan& plan, int stage, Program& kernels) {
  for (const Holding& held : plan.pipeline.held_by(stage)) {
    for (int position = plan.chunks[held.chunk].first; position < plan.chunks[held.chunk].end; ++position) {
      for (const Op& op : plan.network.at(position).update) {
        Launch launch = std::get<Launch>(op);
        launch.times /= plan.setup.size_of(launch.experts > 0 ? Peers::expert_shard : Peers::shard);
        kernels.emplace_back(launch);
      }
    }
  }
}

}  // namespace

Bytes optimizer_state(const Setup& setup, const Weights& weights) {
  const double orthogonalised = shard_of(setup, weights.orthogonalised);
  return (shard_of(setup, weights.trained) - orthogonalised) * setup.optimizer_state_size() +
         orthogonalised * setup.optimizer_state_size(1);
}

OptimizerStep optimizer_step(const StepPlan& plan, int stage) {
  const Setup& setup = plan.setup;
  const Weights weights = plan.stage_weights(stage);
  OptimizerStep step;
  const double own = std::ceil(shard_of(setup, weights.trained));
  if (own == 0) {
    return step;
  }
  const Bytes weight = element_size(setup.wide);
  const Bytes gradient = setup.gradient_size();
  // It reads the gradient, rewrites the state, and writes the weight, which in fp32 it must also read.
  const Bytes state = optimizer_state(setup, weights) / shard_of(setup, weights.trained);
  const Bytes update = gradient + 2 * state + (weight < Bytes(4) ? weight : 2 * weight);
  // Clipping reads the gradients for their norm and then scales them; the whole buffer is cleared for the next step.
  const double buffer = setup.shards_gradients() ? own : weights.trained.total();
  Bytes around = (3 * own + buffer) * gradient;
  if (setup.narrow()) {
    around += (setup.zero == 3 || setup.gathers_narrow() ? own : weights.trained.total()) *
              (weight + 2 * element_size(setup.matmul));
  }
  const double passes = setup.framework.kernels.optimizer_passes;
  step.kernels.emplace_back(Launch{.kernel = Elementwise{around}, .times = passes});
  add_updates_of_blocks(plan, stage, step.kernels);

  if (!setup.offloads_optimizer()) {
    step.kernels.emplace_back(Launch{.kernel = OptimizerUpdate{static_cast<Count>(own), update}, .times = passes});
    return step;
  }
  const double piece = own / offload_pieces;
  const int sharers = std::min(setup.hardware.node_size(), setup.layout.gpus());
  step.to_host = setup.offloads_gradients() ? Bytes(0) : piece * gradient;
  step.on_host = piece * update / (setup.framework.host.optimizer_bandwidth / sharers);
  step.from_host = setup.offloads_weights() ? Bytes(0) : piece * weight;
  return step;
}

}  // namespace fabricsim::trainer
