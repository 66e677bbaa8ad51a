#include "workload/training/routine.hpp"

#include <algorithm>

namespace fabricsim::trainer {

void Routine::add(const Step& step) {
  const auto* run = std::get_if<KernelRun>(&step);
  auto* last = steps.empty() ? nullptr : std::get_if<KernelRun>(&steps.back());
  if (run == nullptr || last == nullptr || last->part != run->part) {
    steps.push_back(step);
    return;
  }
  last->memory_bound += run->memory_bound;
  for (std::size_t kind = 0; kind < run->by_gpu_kind.size(); ++kind) {
    last->by_gpu_kind[kind] += run->by_gpu_kind[kind];
  }
}

void Routine::add(const Routine& more) {
  for (const Step& step : more.steps) {
    add(step);
  }
  issue += more.issue;
  waits += more.waits;
}

Routines::Routines(const StepPlan& plan, KernelTimer& timer) : plan_(plan), timer_(timer) {
  for (const Hardware::Share& share : plan.setup.hardware.gpus_at(0, plan.setup.layout.gpus())) {
    if (std::find(gpu_kinds_.begin(), gpu_kinds_.end(), share.kind) == gpu_kinds_.end()) {
      gpu_kinds_.push_back(share.kind);
    }
  }
  for (const Block& block : plan.network.kinds) {
    Routine backward = timed(block.recompute, Part::recompute);
    backward.add(timed(block.backward, Part::backward));
    of_kinds_.push_back(
        {timed(block.forward, Part::forward), std::move(backward), timed(block.weight_gradients, Part::backward)});
  }
}

Routine Routines::timed(const Program& program, Part part) const {
  const Framework& framework = plan_.setup.framework;
  Routine routine;
  Routine::Step kernel = KernelRun{part, std::vector<Seconds>(plan_.setup.hardware.fabric().gpu_kinds().size())};
  bool in_background = false;
  for (const Op& op : program) {
    if (const auto* launch = std::get_if<Launch>(&op)) {
      auto& run = std::get<KernelRun>(kernel);
      run.memory_bound = Seconds(0);
      for (const int kind : gpu_kinds_) {
        const KernelTime timed = timer_.time(*launch, kind, framework.kernels);
        run.by_gpu_kind[kind] = timed.time;
        run.memory_bound += timed.memory_bound ? timed.time : Seconds(0);
      }
      routine.add(kernel);
      routine.issue += launch->host_calls * framework.host.launch +
                       static_cast<double>(launch->experts) * framework.host.expert_launch;
    } else if (const auto* exchange = std::get_if<Exchange>(&op)) {
      routine.add(*exchange);
      routine.issue += framework.host.launch;
      routine.waits += framework.host.collective_wait;
      in_background = in_background || exchange->background;
    } else if (in_background) {
      routine.add(Join{});
      in_background = false;
    }
  }
  return routine;
}

Seconds Routines::kernel_time(int kind, int gpu_kind) const {
  Seconds total;
  for (const Routine& routine : of_kinds_[kind]) {
    for (const Routine::Step& step : routine.steps) {
      const auto* run = std::get_if<KernelRun>(&step);
      total += run != nullptr ? run->by_gpu_kind[gpu_kind] : Seconds(0);
    }
  }
  return total;
}

Routine Routines::of_blocks(BlockRange range, Direction direction) const {
  Routine routine;
  for (int index = 0; index < range.end - range.first; ++index) {
    const int position = direction == Direction::forward ? range.first + index : range.end - 1 - index;
    routine.add(of_kind(plan_.network.sequence[position], direction));
  }
  return routine;
}

}  // namespace fabricsim::trainer
