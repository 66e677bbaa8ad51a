// ZB-H1 (Qi et al. 2023): 1F1B in which stage s puts off each weight gradient by s passes, so that they fill the drain.
//
//   F0 F1 B0 F2 B1 W0 F3 B2 W1 B3 W2 W3      stage 1 of 3
#include "workload/training/schedule/staggered_passes.hpp"

namespace fabricsim::trainer {
namespace {

std::vector<Pass> zero_bubble_passes(const PipelineShape& shape, int stage, Extent extent) {
  return staggered_passes(shape, stage, {.warmup = least_warmup(shape, stage), .deferral = stage}, extent);
}

}  // namespace

extern const ScheduleRule zero_bubble_rule{.splits_backward = true,
                                           .stage_of = stage_in_turn,
                                           .passes_of = zero_bubble_passes,
                                           .pytorch_name = "InterleavedZeroBubble"};

}  // namespace fabricsim::trainer
