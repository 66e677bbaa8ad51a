#include "workload/training/schedule/staggered_passes.hpp"

#include <algorithm>

namespace fabricsim::trainer {
namespace {

int group_count(const PipelineShape& shape) { return std::max(1, shape.micro_batches / shape.stages); }

int largest_group(const PipelineShape& shape) { return (shape.micro_batches - 1) / group_count(shape) + 1; }

/// A stage's passes in one direction, one after another.
class PassCursor {
 public:
  PassCursor(const PipelineShape& shape, int stage, Direction direction)
      : shape_(shape),
        stage_(stage),
        direction_(direction),
        groups_left_(group_count(shape)),
        group_end_(largest_group(shape)) {}

  Pass next() {
    if (micro_batch_ == group_end_) {
      if (++turn_ == shape_.virtual_stages) {
        start_group();
      }
      micro_batch_ = group_first_;
    }
    const int own = direction_ == Direction::forward ? turn_ : shape_.virtual_stages - 1 - turn_;
    return {direction_, micro_batch_++, own * shape_.stages + stage_};
  }

 private:
  /// The first groups take one more each, of the micro-batches that do not divide.
  void start_group() {
    turn_ = 0;
    --groups_left_;
    group_first_ = group_end_;
    group_end_ += (shape_.micro_batches - group_first_ - 1) / groups_left_ + 1;
  }

  PipelineShape shape_;
  int stage_;
  Direction direction_;
  int groups_left_;
  int group_first_ = 0;
  int group_end_;
  int turn_ = 0;
  int micro_batch_ = 0;
};

}  // namespace

int stage_in_turn(const PipelineShape& shape, int chunk, int /*lane*/) { return chunk % shape.stages; }

int least_warmup(const PipelineShape& shape, int stage) {
  const int later_stages = shape.stages - stage - 1;
  return shape.virtual_stages == 1 ? later_stages
                                   : 2 * later_stages + (shape.virtual_stages - 1) * largest_group(shape);
}

std::vector<Pass> staggered_passes(const PipelineShape& shape, int stage, Stagger stagger, Extent extent) {
  const int count = shape.micro_batches * shape.virtual_stages;
  const int warmup = std::min(count, stagger.warmup);
  const int lag = warmup + stagger.deferral.value_or(0);
  // Past the larger groups, a stage that frees as much as it takes meets its chunks in the same order in each group.
  const int unlike_groups = shape.virtual_stages == 1 ? 0 : shape.micro_batches % group_count(shape) + 1;
  const int period = unlike_groups * largest_group(shape) * shape.virtual_stages;
  const int rounds = extent == Extent::whole ? count + lag : std::min(count, lag + 1 + period);

  PassCursor forward(shape, stage, Direction::forward);
  PassCursor backward(shape, stage, Direction::backward);
  PassCursor weight_gradients(shape, stage, Direction::weight_gradients);
  std::vector<Pass> passes;
  passes.reserve(static_cast<std::size_t>(std::min(count, rounds)) * (stagger.deferral ? 3 : 2));
  for (int round = 0; round < rounds; ++round) {
    if (round < count) {
      passes.push_back(forward.next());
    }
    if (round >= warmup && round - warmup < count) {
      passes.push_back(backward.next());
    }
    if (stagger.deferral && round >= lag) {
      passes.push_back(weight_gradients.next());
    }
  }
  return passes;
}

}  // namespace fabricsim::trainer
