// GPipe (Huang et al. 2019): every forward pass, and then every backward one.
//
//   F0 F1 F2 F3 B0 B1 B2 B3
#include "workload/training/schedule/staggered_passes.hpp"

namespace fabricsim::trainer {
namespace {

std::vector<Pass> gpipe_passes(const PipelineShape& shape, int stage, Extent extent) {
  return staggered_passes(shape, stage, {.warmup = shape.micro_batches * shape.virtual_stages}, extent);
}

}  // namespace

extern const ScheduleRule gpipe_rule{.stage_of = stage_in_turn, .passes_of = gpipe_passes, .pytorch_name = "GPipe"};

}  // namespace fabricsim::trainer
