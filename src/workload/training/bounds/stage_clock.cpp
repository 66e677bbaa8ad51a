#include "workload/training/bounds/stage_clock.hpp"

#include <algorithm>
#include <numeric>

namespace fabricsim::trainer {

StageClock::StageClock(const StepPlan& plan, const Routines& routines, LoneTimes& lone_times, int place)
    : plan_(plan),
      setup_(plan.setup),
      routines_(routines),
      lone_times_(lone_times),
      place_(place),
      gpu_kind_(setup_.hardware.kind(place)),
      speed_(setup_.hardware.fabric().speed(setup_.hardware.rank(place))),
      blocks_(plan.network.kinds.size()) {}

LoneTimes::Cost StageClock::cost_of(const Exchange& exchange) {
  if (exchange.size == Bytes(0)) {
    return {};
  }
  LoneTimes::KnownGroup*& group = groups_[static_cast<std::size_t>(exchange.peers)];
  if (group == nullptr) {
    const Grouping grouping = setup_.grouping(exchange.peers);
    group = &lone_times_.group(setup_, grouping.first_of(place_), grouping);
  }
  return lone_times_.cost(setup_, *group, collective_of(setup_, exchange));
}

Seconds StageClock::of(const std::vector<Exchange>& exchanges) {
  Seconds total;
  for (const Exchange& exchange : exchanges) {
    total += of(exchange);
  }
  return total;
}

void StageClock::add_legs(const Routine& routine, std::vector<Leg>& legs) {
  legs.push_back({Leg::Kind::wait, routine.waits});
  for (const Routine::Step& step : routine.steps) {
    if (const auto* run = std::get_if<KernelRun>(&step)) {
      const Seconds on_all = std::accumulate(run->by_gpu_kind.begin(), run->by_gpu_kind.end(), Seconds(0));
      legs.push_back({Leg::Kind::kernels, run->by_gpu_kind[gpu_kind_] / speed_,
                      on_all > Seconds(0) ? run->memory_bound / on_all : 0});
    } else if (const auto* exchange = std::get_if<Exchange>(&step)) {
      const auto [time, sms] = cost_of(*exchange);
      legs.push_back(
          {exchange->background ? Leg::Kind::background : Leg::Kind::in_line, time, 0, sms, exchange->peers});
    } else {
      legs.push_back({.kind = Leg::Kind::join, .peers = std::get<Join>(step).peers});
    }
  }
}

TurnTimes StageClock::turns_of(const Routine& routine) {
  legs_.clear();
  add_legs(routine, legs_);
  return time_in_turns(setup_.hardware.fabric().gpu_kinds()[gpu_kind_], {&legs_, 1});
}

Seconds StageClock::of(BlockRange range, Direction direction) {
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

ChunkTimes StageClock::of(Holding held) {
  const auto [chunk, lane] = held;
  const BlockRange range = plan_.chunks[chunk];
  ChunkTimes times{.forward = of(range, Direction::forward),
                   .backward = of(range, Direction::backward),
                   .weight_gradients = of(range, Direction::weight_gradients)};
  if (setup_.layout.pipeline == 1) {
    return times;
  }
  const Seconds wait = setup_.send_wait();
  const Seconds gather =
      setup_.scatters_sends()
          ? of(Exchange{Peers::tensor, Operation::all_gather, setup_.layout.tensor * plan_.send_size()})
          : Seconds(0);
  if (chunk + 1 < setup_.layout.chunks()) {
    times.forward_send = wait + with_stage_of({chunk + 1, lane}, Operation::send, plan_.send_size());
    times.backward += plan_.has_backward(chunk) ? gather : Seconds(0);
  }
  if (chunk > 0) {
    times.forward += gather;
    if (plan_.has_backward(chunk - 1)) {
      times.backward_send = wait + with_stage_of({chunk - 1, lane}, Operation::send, plan_.send_size());
    }
  }
  return times;
}

Seconds StageClock::kernels_of(BlockRange range) const {
  Seconds total;
  for (int position = range.first; position < range.end; ++position) {
    total += routines_.kernel_time(plan_.network.sequence[position], gpu_kind_);
  }
  return total / speed_;
}

Seconds StageClock::side_by_side(std::span<const Pass> passes) {
  std::array<std::vector<Leg>, 2> lists;
  for (const Pass& pass : passes) {
    add_legs(routines_.of_blocks(plan_.chunks[pass.chunk], pass.direction), lists[&pass == passes.data() ? 0 : 1]);
  }
  return time_in_turns(setup_.hardware.fabric().gpu_kinds()[gpu_kind_], lists).all;
}

Seconds StageClock::side_by_side(int kind) {
  constexpr int blocks = 4;
  std::array<std::vector<Leg>, 2> lists;
  for (const Direction direction : {Direction::forward, Direction::backward, Direction::weight_gradients}) {
    Routine run;
    for (int block = 0; block < blocks; ++block) {
      run.add(routines_.of_kind(kind, direction));
    }
    add_legs(run, lists[direction == Direction::forward ? 0 : 1]);
  }
  return time_in_turns(setup_.hardware.fabric().gpu_kinds()[gpu_kind_], lists).all / blocks;
}

Seconds StageClock::with_stage_of(Holding held, Operation operation, Bytes size) const {
  const int gpus = setup_.layout.stage_gpus();
  const int other = plan_.pipeline.stage_of(held.chunk, held.lane) * gpus + place_ % gpus;
  if (other == place_) {
    return {};
  }
  return lone_times_.cost(setup_, lone_times_.group(setup_, place_, {other - place_, 2}), {operation, size}).time;
}

}  // namespace fabricsim::trainer
