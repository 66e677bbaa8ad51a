#pragma once

#include "workload/training/bounds/stage_clock.hpp"

namespace fabricsim::trainer {

/// The earliest that passes can have ended.
struct PassEnds {
  std::vector<Seconds> gradients;  ///< of each lane: the last pass that makes its first chunk's
  Seconds all;
};

/// The longest path through every pass and send of the schedule, on one GPU of each stage. A lane's first pass is
/// longer by its `lead_ins`.
///
/// Passes that run side by side are timed as if they began together, less `pair_slack`. That is no proof, since they
/// may fit into each other's gaps better out of step; the tests hold it to the engine.
PassEnds follow_schedule(const StepPlan& plan, std::span<StageClock> clocks, std::span<const ChunkTimes> times,
                         std::span<const Seconds> lead_ins);

inline constexpr double pair_slack = 0.02;

}  // namespace fabricsim::trainer
