#pragma once

#include "model/kernel_timer.hpp"
#include "workload/training/bounds/step_estimator.hpp"
#include "workload/training/lone_times.hpp"
#include "workload/training/step_plan.hpp"

namespace fabricsim::trainer {

/// The longest of some paths through the step's graph, with every task at the time that it takes alone.
/// Contention only lengthens a path, so the engine's time is never less.
///
/// There is one path for each stage: the first micro-batch on its way there, all of the stage's passes, the last
/// micro-batch's way back, and the first stage's reductions and update. `Paths::all` adds every way through the
/// schedule. A path keeps to one GPU of each stage, in line with a slow one if there is any.
Seconds step_lower_bound(const StepPlan& plan, KernelTimer& timer, LoneTimes& lone_times, Paths paths);

std::vector<BlockTime> block_times(const StepPlan& plan, KernelTimer& timer, LoneTimes& lone_times, bool paired);

}  // namespace fabricsim::trainer
