#pragma once

#include <array>
#include <vector>

#include "graph/task_graph.hpp"
#include "model/kernel_timer.hpp"
#include "workload/training/step_plan.hpp"

namespace fabricsim::trainer {

/// Kernels that run back to back.
struct KernelRun {
  Part part = Part::forward;
  std::vector<Seconds> by_gpu_kind;
  Seconds memory_bound;  ///< of the sum over the kinds
};

/// A program with times for its kernels, and those between two exchanges merged.
struct Routine {
  using Step = std::variant<KernelRun, Exchange, Join>;

  std::vector<Step> steps;
  Seconds issue;  ///< the host's time, which passes beside the GPU's
  Seconds waits;  ///< that the GPU idles around its exchanges

  void add(const Step& step);
  void add(const Routine& more);
};

/// The routines of a plan's blocks. It refers to its arguments, which must outlive it.
class Routines {
 public:
  Routines(const StepPlan& plan, KernelTimer& timer);

  Routine timed(const Program& program, Part part) const;
  const Routine& of_kind(int kind, Direction direction) const { return of_kinds_[kind][static_cast<int>(direction)]; }
  /// Of a kind of block in all directions, without its traffic.
  Seconds kernel_time(int kind, int gpu_kind) const;
  /// Backward, the last block comes first.
  Routine of_blocks(BlockRange range, Direction direction) const;

 private:
  const StepPlan& plan_;
  KernelTimer& timer_;
  std::vector<int> gpu_kinds_;  ///< in use
  std::vector<std::array<Routine, 3>> of_kinds_;
};

}  // namespace fabricsim::trainer
