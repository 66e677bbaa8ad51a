#include "workload/training/schedule/pass_order.hpp"

#include <algorithm>

namespace fabricsim::trainer {

PassOrder::PassOrder(const Layout& layout)
    : schedule_(layout.schedule),
      stages_(layout.pipeline),
      virtual_stages_(layout.virtual_stages),
      micro_batches_(static_cast<int>(layout.micro_batches())),
      groups_(std::max(1, micro_batches_ / stages_)) {}

int PassOrder::warmup(int stage) const {
  const int later_stages = stages_ - stage - 1;
  if (schedule_ == Schedule::gpipe) {
    return passes();
  }
  return std::min(passes(),
                  virtual_stages_ == 1 ? later_stages : 2 * later_stages + (virtual_stages_ - 1) * largest_group());
}

Pass PassOrder::pass(int stage, Direction direction, int index) const {
  // The first groups take one more each, of the micro-batches that do not divide.
  int group_size = micro_batches_ / groups_;
  const int in_larger_groups = micro_batches_ % groups_ * (group_size + 1);
  int first = 0;
  if (index < in_larger_groups * virtual_stages_) {
    ++group_size;
  } else {
    first = in_larger_groups;
    index -= in_larger_groups * virtual_stages_;
  }
  const int round = index / group_size;
  const int turn = round % virtual_stages_;
  return {direction, first + round / virtual_stages_ * group_size + index % group_size,
          (direction == Direction::forward ? turn : virtual_stages_ - 1 - turn) * stages_ + stage};
}

std::vector<Pass> PassOrder::of_stage(int stage) const {
  std::vector<Pass> order;
  const auto add = [&](Direction direction, int index) {
    if (index >= 0 && index < passes()) {
      order.push_back(pass(stage, direction, index));
    }
  };
  const int ahead = warmup(stage);
  for (int index = 0; index < passes() + ahead + deferral(stage); ++index) {
    add(Direction::forward, index);
    add(Direction::backward, index - ahead);
    if (schedule_ == Schedule::zero_bubble) {
      add(Direction::weight_gradients, index - ahead - deferral(stage));
    }
  }
  return order;
}

}  // namespace fabricsim::trainer
