#include "workload/training/bounds/step_estimator.hpp"

#include "workload/training/bounds/lower_bound.hpp"
#include "workload/training/layout/arrangement.hpp"
#include "workload/training/memory/memory.hpp"

namespace fabricsim {

struct StepEstimator::State {
  State(const Fabric& fabric, std::span<const Rank> ranks, const Model& job_model, bool in_lockstep)
      : model(job_model), hardware(fabric, ranks), timer(fabric), lone_times(fabric, in_lockstep) {}

  const Model& model;
  trainer::Hardware hardware;
  trainer::KernelTimer timer;
  trainer::LoneTimes lone_times;
};

StepEstimator::StepEstimator(const Fabric& fabric, std::span<const Rank> ranks, const Model& model, bool in_lockstep)
    : state_(std::make_unique<State>(fabric, ranks, model, in_lockstep)) {
  check_model(model);
}

StepEstimator::StepEstimator(StepEstimator&& other) noexcept = default;
StepEstimator::~StepEstimator() = default;

bool StepEstimator::can_place(const Training& training) const {
  return !trainer::placing_problem(state_->hardware, state_->model, training);
}

std::vector<StageMemory> StepEstimator::memory(const Training& training) const {
  return trainer::memory_of(trainer::StepPlan(state_->hardware, state_->model, training));
}

bool StepEstimator::fits(const Training& training) const {
  return trainer::memory_excess(memory(training)) <= Bytes(0);
}

Seconds StepEstimator::lower_bound(const Training& training, Paths paths) {
  // The engine adds the same times in another order.
  constexpr double rounding = 1e-9;
  const trainer::StepPlan plan(state_->hardware, state_->model, training);
  return (1 - rounding) * trainer::step_lower_bound(plan, state_->timer, state_->lone_times, paths);
}

std::vector<BlockTime> StepEstimator::block_times(const Training& training, bool paired) {
  const trainer::StepPlan plan(state_->hardware, state_->model, training);
  return trainer::block_times(plan, state_->timer, state_->lone_times, paired);
}

}  // namespace fabricsim
