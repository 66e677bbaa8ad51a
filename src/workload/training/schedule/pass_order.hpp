#pragma once

#include <vector>

#include "workload/training/layout/layout.hpp"

namespace fabricsim::trainer {

enum class Direction { forward, backward, weight_gradients };

/// One micro-batch through one chunk.
struct Pass {
  Direction direction = Direction::forward;
  int micro_batch = 0;
  int chunk = 0;
};

/// The order in which each stage runs its passes: some forward, then one forward and one backward by turns, then the
/// backward ones that are left.
///
///   GPipe         F0 F1 F2 F3 B0 B1 B2 B3
///   1F1B          F0 F1 B0 F2 B1 F3 B2 B3                 the last stage but one
///   zero bubble   F0 F1 B0 F2 B1 W0 F3 B2 W1 B3 W2 W3     stage 1 puts each W off by one (ZB-H1, Qi et al. 2023)
///
/// With virtual stages, micro-batches go in groups of at least one for each stage, and a group passes through a chunk
/// before the stage turns to its next (Narayanan et al. 2021).
class PassOrder {
 public:
  explicit PassOrder(const Layout& layout);

  int stages() const { return stages_; }
  int chunks() const { return stages_ * virtual_stages_; }
  int micro_batches() const { return micro_batches_; }
  /// In each direction on each stage.
  int passes() const { return micro_batches_ * virtual_stages_; }
  /// After this many passes in a direction, a stage meets its chunks in the same order again.
  int period() const { return largest_group() * virtual_stages_; }

  /// The forward passes before the one that the first backward pass follows.
  int warmup(int stage) const;
  /// The backward passes by which weight gradients trail.
  int deferral(int stage) const { return schedule_ == Schedule::zero_bubble ? stage : 0; }

  /// The stage's pass number `index` in one direction.
  Pass pass(int stage, Direction direction, int index) const;
  std::vector<Pass> of_stage(int stage) const;

 private:
  int largest_group() const { return static_cast<int>(ceil_div(micro_batches_, groups_)); }

  Schedule schedule_;
  int stages_;
  int virtual_stages_;
  int micro_batches_;
  int groups_;
};

}  // namespace fabricsim::trainer
