#include "workload/training/bounds/lower_bound.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "core/limits.hpp"
#include "workload/training/bounds/schedule_path.hpp"
#include "workload/training/data_parallel.hpp"
#include "workload/training/optimizer_step.hpp"
#include "workload/training/routine.hpp"

namespace fabricsim::trainer {
namespace {

/// What waiting for gathers adds to a forward pass through the first chunk.
Seconds exposed_gathers(const StepPlan& plan, StageClock& clock, const std::vector<Bucket>& buckets) {
  Seconds stream;
  Seconds now;
  Seconds issued;  // under ZeRO 3, a gather is issued when the bucket before it could start
  for (const Bucket& bucket : buckets) {
    stream = std::max(stream, plan.setup.zero == 3 ? issued : Seconds(0)) +
             clock.of(weight_gathers(plan.setup, bucket.weights));
    issued = now;
    now = std::max(now, stream) + clock.of(bucket.blocks, Direction::forward);
  }
  return now - clock.of(plan.chunks.front(), Direction::forward);
}

/// What gathers and reductions add to the pass that makes the first chunk's gradients, until they have ended.
Seconds exposed_reductions(const StepPlan& plan, StageClock& clock, const std::vector<Bucket>& buckets, bool last) {
  const Setup& setup = plan.setup;
  const Direction direction = setup.splits_backward() ? Direction::weight_gradients : Direction::backward;
  Seconds stream;
  Seconds now;
  Seconds gathered;
  for (std::size_t index = buckets.size(); index-- > 0;) {
    const Seconds ready = std::max(now, gathered);
    if (setup.zero == 3 && !setup.splits_backward() && index > 1 &&
        !plan.network.at(buckets[index - 1].blocks.first).backward.empty()) {
      gathered = stream = std::max(stream, now) + clock.of(weight_gathers(setup, buckets[index - 1].weights));
    }
    now = ready + clock.of(buckets[index].blocks, direction);
    stream = std::max(stream, now) + clock.of(gradient_reductions(setup, buckets[index].weights, last));
    now = setup.framework.overlap.gradients ? now : stream;
  }
  return stream - clock.of(plan.chunks.front(), direction);
}

/// What the data-parallel traffic and the update of a lane's first stage add to the paths.
struct Surroundings {
  Seconds before_passes;
  Seconds among_passes;  ///< on the first stage alone
  Seconds after_drain;
  Seconds update;
};

Seconds update_time(const StepPlan& plan, const Routines& routines, StageClock& clock, int stage) {
  const OptimizerStep step = optimizer_step(plan, stage);
  const Seconds on_gpu =
      plan.setup.bookkeeping() + routines.variation() + clock.of(routines.timed(step.kernels, Part::optimizer));
  if (step.on_host == Seconds(0)) {
    return on_gpu;
  }
  const Seconds out = clock.of(Exchange{Peers::host, Operation::to_host, step.to_host});
  const Seconds back = clock.of(Exchange{Peers::host, Operation::from_host, step.from_host});
  return on_gpu + out + step.on_host + back + (offload_pieces - 1) * std::max({out, step.on_host, back});
}

Surroundings surroundings_of(const StepPlan& plan, const Routines& routines, StageClock& clock, int lane) {
  const int stage = plan.pipeline.stage_of(0, lane);
  const Setup& setup = plan.setup;
  const FrameworkOverlap& overlap = setup.framework.overlap;
  const double micro_batches = plan.pipeline.lane_micro_batches();
  const std::vector<Bucket> buckets = buckets_of(plan, 0);
  Surroundings around{.update = update_time(plan, routines, clock, stage)};
  if (setup.zero == 3 || overlap.weights) {
    around.before_passes = exposed_gathers(plan, clock, buckets);
    around.among_passes = setup.zero == 3 ? (micro_batches - 1) * around.before_passes : Seconds(0);
  }
  const bool reduces_in_passes = setup.shards_gradients() || overlap.gradients;
  if (reduces_in_passes && plan.has_backward(0)) {
    around.after_drain = exposed_reductions(plan, clock, buckets, true);
  }
  if (setup.shards_gradients() && plan.has_backward(0)) {
    around.among_passes += (micro_batches - 1) * exposed_reductions(plan, clock, buckets, false);
  }
  const bool gathers_after_update = setup.zero < 3 && !overlap.weights;
  const bool reduces_after_drain = !reduces_in_passes && plan.has_backward(0);
  const bool waits = gathers_after_update || reduces_after_drain;
  for (const Holding& held : waits ? plan.pipeline.held_by(stage) : std::span<const Holding>()) {
    for (const Bucket& bucket : buckets_of(plan, held.chunk)) {
      around.update += gathers_after_update ? clock.of(weight_gathers(setup, bucket.weights)) : Seconds(0);
      around.after_drain +=
          reduces_after_drain ? clock.of(gradient_reductions(setup, bucket.weights, true)) : Seconds(0);
    }
  }
  if (const Bytes tied = tied_gradient_size(setup); tied > Bytes(0) && lane == 0) {
    around.after_drain += clock.with_stage_of({setup.layout.chunks() - 1, lane}, Operation::all_reduce, tied);
  }
  return around;
}

/// The least time before a stage's first pass, and after all its passes until the gradients are reduced.
struct Ramps {
  Seconds fill{std::numeric_limits<double>::infinity()};
  Seconds drain{std::numeric_limits<double>::infinity()};
};

class StepPaths {
 public:
  /// On the GPU at that place of each stage.
  StepPaths(const StepPlan& plan, const Routines& routines, LoneTimes& lone_times, int column)
      : plan_(plan), pipeline_(plan.pipeline), routines_(routines), sends_(plan.setup.blocking_sends() ? 1 : 0) {
    const int gpus = plan.setup.layout.stage_gpus();
    clocks_.reserve(pipeline_.stages());
    times_.resize(static_cast<std::size_t>(pipeline_.chunks()) * pipeline_.lanes());
    for (int stage = 0; stage < pipeline_.stages(); ++stage) {
      clocks_.emplace_back(plan, routines, lone_times, stage * gpus + column);
      for (const Holding& held : pipeline_.held_by(stage)) {
        times_of(held) = clocks_.back().of(held);
      }
    }
  }

  Seconds longest(Paths paths) {
    std::vector<Surroundings> lanes;
    lanes.reserve(pipeline_.lanes());
    for (int lane = 0; lane < pipeline_.lanes(); ++lane) {
      lanes.push_back(surroundings_of(plan_, routines_, clocks_[pipeline_.stage_of(0, lane)], lane));
    }
    const Seconds passes =
        std::max(through_one_stage(lanes), paths == Paths::all ? through_schedule(lanes) : Seconds());
    return passes + std::ranges::max(lanes, {}, &Surroundings::update).update;
  }

 private:
  Seconds through_one_stage(const std::vector<Surroundings>& lanes) {
    std::vector<Ramps> ramps(pipeline_.stages());
    for (int lane = 0; lane < pipeline_.lanes(); ++lane) {
      shorten_ramps(ramps, lane, lanes[lane]);
      ramps[pipeline_.stage_of(0, lane)].fill +=
          pipeline_.lanes() == 1 && !pipeline_.rule().pairs_passes ? lanes[lane].among_passes : Seconds(0);
    }
    Seconds most;
    for (int stage = 0; stage < pipeline_.stages(); ++stage) {
      most = std::max(most, ramps[stage].fill + busy(stage) + ramps[stage].drain);
      // Pairs take long to time, and a few stages stand for the rest.
      if (pipeline_.rule().pairs_passes && (stage < 2 || stage == pipeline_.stages() / 2)) {
        most = std::max(most, ramps[stage].fill + all_in_pairs(stage));
      }
    }
    return most;
  }

  Seconds through_schedule(const std::vector<Surroundings>& lanes) {
    const Count passes = Count{pipeline_.chunks()} * pipeline_.lanes() * pipeline_.lane_micro_batches();
    if (pipeline_.stages() == 1 || passes > limits::tasks / 3) {
      return {};
    }
    std::vector<Seconds> lead_ins(lanes.size());
    std::ranges::transform(lanes, lead_ins.begin(), &Surroundings::before_passes);
    const PassEnds ends = follow_schedule(plan_, clocks_, times_, lead_ins);
    Seconds most = ends.all;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
      most = std::max(most, ends.gradients[lane] + lanes[lane].after_drain);
    }
    return most;
  }

  ChunkTimes& times_of(Holding held) { return times_[held.chunk * pipeline_.lanes() + held.lane]; }

  /// Passes that run side by side still take turns on the GPU, and the backward ones follow one another.
  Seconds busy(int stage) {
    Seconds forward;
    Seconds backward;
    Seconds kernels;
    for (const Holding& held : pipeline_.held_by(stage)) {
      const ChunkTimes& times = times_of(held);
      forward += times.forward + sends_ * times.forward_send;
      backward += times.backward + times.weight_gradients + sends_ * times.backward_send;
      kernels += pipeline_.rule().pairs_passes ? clocks_[stage].kernels_of(plan_.chunks[held.chunk]) : Seconds(0);
    }
    return pipeline_.lane_micro_batches() *
           (pipeline_.rule().pairs_passes ? std::max(kernels, backward) : forward + backward);
  }

  /// As if each forward pass ran beside a backward pass of the stage's next chunk.
  Seconds all_in_pairs(int stage) {
    const std::span<const Holding> held = pipeline_.held_by(stage);
    Seconds round;
    for (std::size_t slot = 0; slot < held.size(); ++slot) {
      const int other = held[(slot + 1) % held.size()].chunk;
      round += clocks_[stage].side_by_side(std::array<Pass, 3>{{{Direction::forward, 0, held[slot].chunk},
                                                                {Direction::backward, 0, other},
                                                                {Direction::weight_gradients, 0, other}}});
    }
    return (1 - pair_slack) * pipeline_.lane_micro_batches() * round;
  }

  /// A later stage runs its last weight gradients after its last send; the first runs its own before it reduces.
  Seconds off_path(int stage, int chunk) {
    Seconds longest_deferred;
    for (const Holding& held : pipeline_.held_by(stage)) {
      longest_deferred = std::max(longest_deferred, times_of(held).weight_gradients);
    }
    return std::max(0, pipeline_.trailing_passes(stage) - (chunk == 0 ? 1 : 0)) * longest_deferred;
  }

  /// Follows the lane's first micro-batch to each stage, and its last one back.
  void shorten_ramps(std::vector<Ramps>& ramps, int lane, const Surroundings& around) {
    Seconds fill = around.before_passes;
    Seconds drain = around.after_drain;  // from the arrival of the chunk's last send
    for (int chunk = 0, reached = 0; reached < pipeline_.stages(); ++chunk) {
      const int stage = pipeline_.stage_of(chunk, lane);
      const ChunkTimes& times = times_of({chunk, lane});
      if (pipeline_.entry_chunk(stage, lane) == chunk) {
        const Seconds back = (1 - sends_) * times.backward_send + drain - off_path(stage, chunk);
        ramps[stage] = {std::min(ramps[stage].fill, fill), std::min(ramps[stage].drain, std::max(Seconds(0), back))};
        ++reached;
      }
      fill += times.forward + times.forward_send;
      drain += times.backward + times.backward_send + (chunk == 0 ? times.weight_gradients : Seconds(0));
    }
  }

  const StepPlan& plan_;
  const Pipeline& pipeline_;
  const Routines& routines_;
  double sends_;  ///< 1 where a stage waits for them
  std::vector<StageClock> clocks_;
  std::vector<ChunkTimes> times_;  ///< by chunk and lane
};

/// Places within a stage: those of the slow GPUs whose kernels take longest, the worst first.
std::vector<int> slow_columns(const StepPlan& plan, const Routines& routines, std::size_t most) {
  const Hardware& hardware = plan.setup.hardware;
  const auto speed = [&](int place) { return hardware.fabric().speed(hardware.rank(place)); };
  if (speed(hardware.slowest_place()) == 1) {
    return {0};
  }
  const int gpus = plan.setup.layout.stage_gpus();
  std::vector<std::pair<Seconds, int>> slowest;
  for (int stage = 0; stage < plan.pipeline.stages(); ++stage) {
    int place = stage * gpus;
    for (int other = place; other < (stage + 1) * gpus; ++other) {
      place = speed(other) < speed(place) ? other : place;
    }
    KernelTimes kernels{};
    for (const Holding& held : plan.pipeline.held_by(stage)) {
      routines.add_kernel_times(plan.chunks[held.chunk], kernels);
    }
    slowest.emplace_back(std::accumulate(kernels.begin(), kernels.end(), Seconds(0)) / speed(place), place % gpus);
  }
  std::ranges::sort(slowest, std::greater<>());
  std::vector<int> columns;
  for (const auto& [time, column] : slowest) {
    if (columns.size() < most && std::ranges::count(columns, column) == 0) {
      columns.push_back(column);
    }
  }
  return columns;
}

}  // namespace

Seconds step_lower_bound(const StepPlan& plan, KernelTimer& timer, LoneTimes& lone_times, Paths paths) {
  const Routines routines(plan, timer);
  Seconds longest;
  for (const int column : slow_columns(plan, routines, paths == Paths::all ? 4 : 1)) {
    longest = std::max(longest, StepPaths(plan, routines, lone_times, column).longest(paths));
  }
  return longest;
}

std::vector<BlockTime> block_times(const StepPlan& plan, KernelTimer& timer, LoneTimes& lone_times, bool paired) {
  const Routines routines(plan, timer);
  StageClock clock(plan, routines, lone_times, 0);
  std::vector<BlockTime> of_kinds;
  for (int kind = 0; kind < std::ssize(plan.network.kinds); ++kind) {
    BlockTime& time = of_kinds.emplace_back(BlockTime{clock.of(routines.of_kind(kind, Direction::forward))});
    for (const Direction direction : {Direction::forward, Direction::backward, Direction::weight_gradients}) {
      const TurnTimes turns = clock.turns_of(routines.of_kind(kind, direction));
      time.gpu += turns.all;
      time.joining += turns.joining;
      time.host += routines.of_kind(kind, direction).issue;
    }
    const Hardware& hardware = plan.setup.hardware;
    time.kernels = routines.kernel_time(kind, hardware.kind(0)) / hardware.fabric().speed(hardware.rank(0));
    if (paired) {
      time.unpaired = std::max(Seconds(), (1 - 2 * pair_slack) * clock.side_by_side(kind) - time.kernels);
    }
  }
  std::vector<BlockTime> times;
  for (const int kind : plan.network.sequence) {
    times.push_back(of_kinds[kind]);
  }
  return times;
}

}  // namespace fabricsim::trainer
