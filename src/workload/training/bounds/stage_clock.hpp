#pragma once

#include "workload/training/bounds/gpu_turns.hpp"
#include "workload/training/lone_times.hpp"
#include "workload/training/routine.hpp"

namespace fabricsim::trainer {

/// What a chunk's passes and sends take.
struct ChunkTimes {
  Seconds forward;
  Seconds forward_send;
  Seconds backward;
  Seconds backward_send;
  Seconds weight_gradients;
};

/// Times on one GPU of one stage, with its links to itself. It refers to its arguments.
class StageClock {
 public:
  StageClock(const StepPlan& plan, const Routines& routines, LoneTimes& lone_times, int place);

  Seconds of(const Exchange& exchange) { return cost_of(exchange).time; }
  Seconds of(const std::vector<Exchange>& exchanges);
  /// The GPU's time, without the host's.
  Seconds of(const Routine& routine) { return turns_of(routine).all; }
  TurnTimes turns_of(const Routine& routine);
  Seconds of(BlockRange range, Direction direction);
  ChunkTimes of(Holding held);
  /// The kernels alone, of the blocks' passes in all directions.
  Seconds kernels_of(BlockRange range) const;
  /// Of a pass and those that run beside it, if they start together.
  Seconds side_by_side(std::span<const Pass> passes);
  /// The same for each of a run of like blocks: one micro-batch's forward pass, and another's backward.
  Seconds side_by_side(int kind);
  /// With the counterpart in the stage that holds a chunk.
  Seconds with_stage_of(Holding held, Operation operation, Bytes size) const;

 private:
  LoneTimes::Cost cost_of(const Exchange& exchange);
  void add_legs(const Routine& routine, std::vector<Leg>& legs);

  const StepPlan& plan_;
  const Setup& setup_;
  const Routines& routines_;
  LoneTimes& lone_times_;
  int place_;
  int gpu_kind_;
  double speed_;
  std::array<LoneTimes::KnownGroup*, layers::kinds_of_peers> groups_{};  ///< by Peers, once asked for
  std::vector<std::array<std::optional<Seconds>, 3>> blocks_;            ///< by kind and Direction
  std::vector<Leg> legs_;
};

}  // namespace fabricsim::trainer
