#include <fmt/core.h>

#include <algorithm>

#include "collective/lone_timer.hpp"
#include "core/argument.hpp"
#include "core/format.hpp"
#include "study/collective/collective_study.hpp"
#include "workload/msccl/program_checks.hpp"
#include "workload/msccl/program_graph.hpp"

namespace fabricsim {
namespace {

/// Each algorithm that this hardware can run, under its fastest protocol.
std::vector<Alternative> built_in_times(TrafficPlanner& planner, LoneTimer& timer, Group group, Collective collective) {
  std::vector<Alternative> times;
  for (const Algorithm algorithm : all_values<Algorithm>()) {
    if (algorithm == Algorithm::automatic || carries_tokens(algorithm)) {
      continue;
    }
    collective.algorithm = algorithm;
    try {
      const std::vector<Traffic> candidates = planner.candidates(group, collective);
      const Traffic& best =
          *std::ranges::min_element(candidates, {}, [&](const Traffic& one) { return timer.time(one); });
      times.push_back({algorithm, best.protocol, timer.time(best)});
    } catch (const InputError&) {
      continue;  // the hardware or the operation lacks this algorithm
    }
  }
  return times;
}

/// The link that is busy for most of the run, if there is one.
std::optional<LinkId> mostly_busy_link(const Fabric& fabric, const Timeline& timeline) {
  constexpr double most_of_the_time = 2.0 / 3;
  const auto busy = [&](const LinkUse& use) {
    return use.bytes > Bytes{} ? use.bytes / fabric.capacity(use.first) : Seconds{};
  };
  const auto busiest = std::ranges::max_element(timeline.links, {}, busy);
  const bool is_full = busiest != timeline.links.end() && busy(*busiest) >= most_of_the_time * timeline.end;
  return is_full ? std::optional(busiest->first) : std::nullopt;
}

int most_blocks(const msccl::Program& program) {
  return program.blocks.empty() ? 0 : std::ranges::max(program.blocks, {}, &msccl::Block::id).id + 1;
}

std::vector<std::string> own_algorithm_cautions(const msccl::Program& program, const std::vector<Bytes>& sizes,
                                                const Gpu& gpu) {
  std::vector<std::string> cautions;
  const auto is_meant = [&](Bytes size) {
    return size >= program.least_size && size <= program.most_size.value_or(size);
  };
  if (!std::ranges::all_of(sizes, is_meant)) {
    cautions.push_back(
        fmt::format("The file is meant for sizes from {}{}. At other sizes the library would pass it over.",
                    human(program.least_size), program.most_size ? " to " + human(*program.most_size) : ""));
  }
  if (most_blocks(program) > gpu.sms) {
    cautions.push_back(
        fmt::format("It has {} thread blocks on one GPU, and {} has {} SMs. Blocks that share an SM are "
                    "slower than predicted, and may deadlock.",
                    most_blocks(program), gpu.name, gpu.sms));
  }
  return cautions;
}

}  // namespace

CollectiveRun run_own_algorithm(const Fabric& fabric, const std::vector<Rank>& ranks, const msccl::Program& program,
                                const std::vector<Bytes>& sizes, Folding folding, const Progress& progress) {
  msccl::check_program(program);
  if (std::ssize(ranks) != program.gpus) {
    throw InputError({program.file}, "ngpus",
                     fmt::format("is {}, but the run has {}; set cluster.nodes or {} to match", program.gpus,
                                 counted(std::ssize(ranks), "GPU"), argument("ranks")));
  }
  CollectiveRun run = run_collective(fabric, ranks, {program.operation}, sizes, folding, progress.unheard());
  Placement placement(fabric);
  placement.place(ranks);
  const Profile profile = profile_of(placement);
  run.own_algorithm = program.name;
  run.cautions = own_algorithm_cautions(program, sizes, *profile.gpu);

  const msccl::StepOrder order(program);
  const auto simulated = [&](Bytes size, const Progress& piece) {
    return run_graph(fabric, msccl::program_graph(program, order, fabric, ranks, size), folding, piece);
  };
  const Seconds latency = simulated(Bytes{}, progress.unheard()).end;
  TrafficPlanner planner(fabric);
  LoneTimer timer(planner, ranks);
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    TimedCollective& result = run.results[index];
    result.built_in = built_in_times(planner, timer, ranks, {program.operation, result.size});
    result.fastest = std::ranges::min(result.built_in, {}, &Alternative::time);
    result.built_in.insert(result.built_in.begin(), {Algorithm::automatic, result.traffic.protocol, result.time});

    const Timeline timeline = simulated(result.size, progress.piece(index, sizes.size()));
    result.time = timeline.end;
    result.without_collisions.reset();
    result.range = collective_range(fabric.cluster(), profile, result.time, std::max(result.time - latency, Seconds{}));
    result.traffic.protocol = program.protocol;
    result.traffic.sms = most_blocks(program);
    result.algorithm_bandwidth = result.size / result.time;
    result.bus_bandwidth = result.algorithm_bandwidth * bus_factor(run.operation, run.ranks);
    result.is_latency_bound = 2 * latency > result.time;
    result.full_link = result.is_latency_bound ? std::nullopt : mostly_busy_link(fabric, timeline);
  }
  return run;
}

}  // namespace fabricsim
