#pragma once

#include <optional>

#include "workload/training/schedule/schedule.hpp"

// What the one-way schedules share. Chunks are dealt to the stages in turn. A stage runs some forward passes, then one
// forward and one backward by turns, then the backward ones that are left.
//
// With virtual stages, micro-batches go in groups of at least one for each stage, and a group passes through a chunk
// before the stage turns to its next (Narayanan et al. 2021).
namespace fabricsim::trainer {

int stage_in_turn(const PipelineShape& shape, int chunk, int lane);

/// The fewest forward passes ahead of the backward ones that keep the later stages busy.
int least_warmup(const PipelineShape& shape, int stage);

struct Stagger {
  int warmup = 0;  ///< the forward passes before the one that the first backward pass follows
  /// The backward passes by which weight gradients trail; none if they are part of those.
  std::optional<int> deferral;
};

std::vector<Pass> staggered_passes(const PipelineShape& shape, int stage, Stagger stagger, Extent extent);

}  // namespace fabricsim::trainer
