#include "workload/training/schedule/pipeline.hpp"

#include <algorithm>
#include <numeric>

namespace fabricsim {

Pipeline::Pipeline(const ScheduleRule& rule, const PipelineShape& shape)
    : rule_(&rule), shape_(shape), firsts_(shape.stages + 1) {
  slots_.reserve(static_cast<std::size_t>(chunks()) * lanes());
  for (int chunk = 0; chunk < chunks(); ++chunk) {
    for (int lane = 0; lane < lanes(); ++lane) {
      slots_.push_back(firsts_[stage_of(chunk, lane) + 1]++);
    }
  }
  std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
  holdings_.resize(slots_.size());
  for (int chunk = 0; chunk < chunks(); ++chunk) {
    for (int lane = 0; lane < lanes(); ++lane) {
      holdings_[firsts_[stage_of(chunk, lane)] + slot_of({.chunk = chunk, .lane = lane})] = {chunk, lane};
    }
  }
}

int Pipeline::entry_chunk(int stage, int lane) const {
  const std::span<const Holding> held = held_by(stage);
  return std::find_if(held.begin(), held.end(), [&](const Holding& one) { return one.lane == lane; })->chunk;
}

int Pipeline::trailing_passes(int stage) const {
  if (!rule_->splits_backward) {
    return 0;
  }
  // Once the pipeline is full, whole rounds more of micro-batches change nothing at its end.
  const int round = stages() * lanes();
  PipelineShape shorter = shape_;
  shorter.micro_batches = std::min(shape_.micro_batches, 3 * round + shape_.micro_batches % round);
  const std::vector<Pass> passes = rule_->passes_of(shorter, stage, Extent::whole);
  const auto is_backward = [](const Pass& pass) { return pass.direction == Direction::backward; };
  return static_cast<int>(std::find_if(passes.rbegin(), passes.rend(), is_backward) - passes.rbegin());
}

}  // namespace fabricsim
