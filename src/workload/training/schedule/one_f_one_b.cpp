// 1F1B, plain and interleaved (Narayanan et al. 2021): each backward pass as early as it can be.
//
//   F0 F1 B0 F2 B1 F3 B2 B3      the last stage but one
#include "workload/training/schedule/staggered_passes.hpp"

namespace fabricsim::trainer {
namespace {

std::vector<Pass> one_f_one_b_passes(const PipelineShape& shape, int stage, Extent extent) {
  return staggered_passes(shape, stage, {.warmup = least_warmup(shape, stage)}, extent);
}

}  // namespace

extern const ScheduleRule one_f_one_b_rule{
    .stage_of = stage_in_turn, .passes_of = one_f_one_b_passes, .pytorch_name = "1F1B"};

extern const ScheduleRule interleaved_rule{.default_virtual_stages = 2,
                                           .stage_of = stage_in_turn,
                                           .passes_of = one_f_one_b_passes,
                                           .pytorch_name = "Interleaved1F1B"};

}  // namespace fabricsim::trainer
