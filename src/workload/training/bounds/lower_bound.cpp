#include "workload/training/bounds/lower_bound.hpp"

#include <algorithm>
#include <limits>

#include "workload/training/data_parallel.hpp"
#include "workload/training/optimizer_step.hpp"
#include "workload/training/routine.hpp"

namespace fabricsim::trainer {
namespace {

/// Times on one GPU of one stage.
class StageClock {
 public:
  StageClock(const StepPlan& plan, const Routines& routines, LoneTimes& lone_times, int place)
      : plan_(plan),
        setup_(plan.setup),
        routines_(routines),
        lone_times_(lone_times),
        place_(place),
        blocks_(plan.network.kinds.size()) {}

  Seconds of(const Exchange& exchange) const {
    if (exchange.size == Bytes(0)) {
      return Seconds(0);
    }
    const Grouping grouping = setup_.grouping(exchange.peers);
    return lone_times_.time(setup_, grouping.first_of(place_), grouping, collective_of(setup_, exchange));
  }

  Seconds of(const std::vector<Exchange>& exchanges) const {
    Seconds total;
    for (const Exchange& exchange : exchanges) {
      total += of(exchange);
    }
    return total;
  }

  /// The GPU's time, without the host's.
  Seconds of(const Routine& routine) const {
    const int kind = setup_.hardware.kind(place_);
    const double speed = setup_.hardware.fabric().speed(setup_.hardware.rank(place_));
    Seconds now = routine.waits;
    std::array<Seconds, layers::kinds_of_peers> streams{};
    for (const Routine::Step& step : routine.steps) {
      if (const auto* run = std::get_if<KernelRun>(&step)) {
        now += run->by_gpu_kind[kind] / speed;
      } else if (const auto* exchange = std::get_if<Exchange>(&step); exchange == nullptr) {
        const std::optional<Peers> peers = std::get<Join>(step).peers;
        now = std::max(
            now, peers ? streams[static_cast<std::size_t>(*peers)] : *std::max_element(streams.begin(), streams.end()));
      } else if (exchange->background) {
        Seconds& stream = streams[static_cast<std::size_t>(exchange->peers)];
        stream = std::max(now, stream) + of(*exchange);
      } else {
        now += of(*exchange);
      }
    }
    return now;
  }

  Seconds of(BlockRange range, Direction direction) {
    Seconds gpu;
    Seconds host;
    for (int position = range.first; position < range.end; ++position) {
      const int kind = plan_.network.sequence[position];
      const Routine& routine = routines_.of_kind(kind, direction);
      std::optional<Seconds>& time = blocks_[kind][static_cast<int>(direction)];
      if (!time) {
        time = of(routine);
      }
      gpu += *time;
      host += routine.issue;
    }
    return std::max(gpu, host);
  }

  /// The kernels alone, of the blocks' passes in all directions.
  Seconds kernels_of(BlockRange range) const {
    Seconds total;
    for (int position = range.first; position < range.end; ++position) {
      total += routines_.kernel_time(plan_.network.sequence[position], setup_.hardware.kind(place_));
    }
    return total / setup_.hardware.fabric().speed(setup_.hardware.rank(place_));
  }

  /// With the counterpart in the stage that holds a chunk.
  Seconds with_stage_of(Holding held, Operation operation, Bytes size) const {
    const int gpus = setup_.layout.stage_gpus();
    const int other = plan_.pipeline.stage_of(held.chunk, held.lane) * gpus + place_ % gpus;
    return other == place_ ? Seconds(0) : lone_times_.time(setup_, place_, {other - place_, 2}, {operation, size});
  }

 private:
  const StepPlan& plan_;
  const Setup& setup_;
  const Routines& routines_;
  LoneTimes& lone_times_;
  int place_;
  std::vector<std::array<std::optional<Seconds>, 3>> blocks_;  ///< by kind and Direction
};

struct ChunkTimes {
  Seconds forward;
  Seconds forward_send;
  Seconds backward;
  Seconds backward_send;
  Seconds weight_gradients;
};

ChunkTimes chunk_times(const StepPlan& plan, StageClock& clock, Holding held) {
  const auto [chunk, lane] = held;
  const Setup& setup = plan.setup;
  const BlockRange range = plan.chunks[chunk];
  ChunkTimes times{.forward = clock.of(range, Direction::forward),
                   .backward = clock.of(range, Direction::backward),
                   .weight_gradients = clock.of(range, Direction::weight_gradients)};
  if (setup.layout.pipeline == 1) {
    return times;
  }
  const Seconds wait = setup.send_wait();
  const Seconds gather =
      setup.scatters_sends()
          ? clock.of(Exchange{Peers::tensor, Operation::all_gather, setup.layout.tensor * plan.send_size()})
          : Seconds(0);
  if (chunk + 1 < setup.layout.chunks()) {
    times.forward_send = wait + clock.with_stage_of({chunk + 1, lane}, Operation::send, plan.send_size());
    times.backward += plan.has_backward(chunk) ? gather : Seconds(0);
  }
  if (chunk > 0) {
    times.forward += gather;
    if (plan.has_backward(chunk - 1)) {
      times.backward_send = wait + clock.with_stage_of({chunk - 1, lane}, Operation::send, plan.send_size());
    }
  }
  return times;
}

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

Seconds update_time(const StepPlan& plan, const Routines& routines, const StageClock& clock, int stage) {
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
  StepPaths(const StepPlan& plan, const Routines& routines, LoneTimes& lone_times)
      : plan_(plan), pipeline_(plan.pipeline), routines_(routines), sends_(plan.setup.blocking_sends() ? 1 : 0) {
    const int gpus = plan.setup.layout.stage_gpus();
    clocks_.reserve(pipeline_.stages());
    times_.resize(static_cast<std::size_t>(pipeline_.chunks()) * pipeline_.lanes());
    for (int stage = 0; stage < pipeline_.stages(); ++stage) {
      clocks_.emplace_back(plan, routines, lone_times, stage * gpus + plan.setup.hardware.slowest_place() % gpus);
      for (const Holding& held : pipeline_.held_by(stage)) {
        times_of(held) = chunk_times(plan, clocks_.back(), held);
      }
    }
  }

  Seconds longest() {
    std::vector<Ramps> ramps(pipeline_.stages());
    Seconds update;
    for (int lane = 0; lane < pipeline_.lanes(); ++lane) {
      const Surroundings around = surroundings_of(plan_, routines_, clocks_[pipeline_.stage_of(0, lane)], lane);
      shorten_ramps(ramps, lane, around);
      ramps[pipeline_.stage_of(0, lane)].fill +=
          pipeline_.lanes() == 1 && !pipeline_.rule().pairs_passes ? around.among_passes : Seconds(0);
      update = std::max(update, around.update);
    }
    Seconds most;
    for (int stage = 0; stage < pipeline_.stages(); ++stage) {
      most = std::max(most, ramps[stage].fill + busy(stage) + ramps[stage].drain);
    }
    return most + update;
  }

 private:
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

}  // namespace

Seconds step_lower_bound(const StepPlan& plan, KernelTimer& timer, LoneTimes& lone_times) {
  const Routines routines(plan, timer);
  return StepPaths(plan, routines, lone_times).longest();
}

std::vector<BlockTime> block_times(const StepPlan& plan, KernelTimer& timer, LoneTimes& lone_times) {
  const Routines routines(plan, timer);
  const StageClock clock(plan, routines, lone_times, 0);
  std::vector<BlockTime> of_kinds;
  for (int kind = 0; kind < std::ssize(plan.network.kinds); ++kind) {
    BlockTime& time = of_kinds.emplace_back(BlockTime{clock.of(routines.of_kind(kind, Direction::forward))});
    for (const Direction direction : {Direction::forward, Direction::backward, Direction::weight_gradients}) {
      time.gpu += clock.of(routines.of_kind(kind, direction));
      time.host += routines.of_kind(kind, direction).issue;
    }
    const Hardware& hardware = plan.setup.hardware;
    time.kernels = routines.kernel_time(kind, hardware.kind(0)) / hardware.fabric().speed(hardware.rank(0));
  }
  std::vector<BlockTime> times;
  for (const int kind : plan.network.sequence) {
    times.push_back(of_kinds[kind]);
  }
  return times;
}

}  // namespace fabricsim::trainer
