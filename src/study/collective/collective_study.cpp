#include "study/collective/collective_study.hpp"

#include <algorithm>

#include "collective/lone_timer.hpp"
#include "collective/tuner.hpp"
#include "core/argument.hpp"
#include "core/format.hpp"
#include "fabric/ranks.hpp"
#include "study/collective/hashing_draws.hpp"

namespace fabricsim {
namespace {

/// Explains a result by its longest phase: is that mostly latency, or else do its links or its kernel set the rate?
void explain_collective(TimedCollective& result, LoneTimer& timer, const Traffic& empty) {
  Seconds longest;
  for (const Phase& phase : result.traffic.phases) {
    const Bottleneck& tightest = timer.bottleneck(phase.pattern);
    if (const Seconds time = phase_time(phase, tightest.rate); time > longest) {
      longest = time;
      const bool fills = tightest.rate <= phase.kernel_rate.value_or(tightest.rate) * 1.001;
      result.full_link = fills ? std::optional(tightest.link) : std::nullopt;
    }
  }
  Seconds latency;
  for (const Phase& phase : empty.phases) {
    latency += phase.latency;
  }
  result.is_latency_bound = !empty.phases.empty() && 2 * latency > result.time;
  if (result.is_latency_bound) {
    result.full_link.reset();
  }
}

/// Scaled as the run's own time is, which also holds what hashing loses.
Alternative fastest_candidate(const TimedCollective& result, const std::vector<Traffic>& candidates, LoneTimer& timer) {
  const Traffic& best = *std::ranges::min_element(candidates, {}, [&](const Traffic& one) { return timer.time(one); });
  const Seconds chosen = timer.time(result.traffic);
  return {best.algorithm, best.protocol, chosen > Seconds{} ? result.time * (timer.time(best) / chosen) : chosen};
}

}  // namespace

CollectiveRun run_collective(const Fabric& fabric, std::vector<Rank> ranks, Collective collective,
                             const std::vector<Bytes>& sizes, Folding folding, const Progress& progress) {
  if (ranks.empty()) {
    ranks = placed_ranks(fabric);
  }
  for (const Rank rank : ranks) {
    if (rank >= fabric.rank_count()) {
      throw InputError(argument("ranks"), fmt::format("there is no rank {}: the cluster has {}, counted from 0", rank,
                                                      counted(fabric.rank_count(), "GPU")));
    }
  }
  Placement placement(fabric);
  placement.place(ranks);
  const Profile profile = profile_of(placement);
  CollectiveRun run{.operation = collective.operation,
                    .ranks = static_cast<int>(ranks.size()),
                    .nodes = profile.nodes,
                    .islands = profile.islands};
  TrafficPlanner planner(fabric);
  LoneTimer timer(planner, ranks);
  HashingDraws draws(fabric, ranks);
  for (const Bytes size : sizes) {
    const Progress piece = progress.piece(run.results.size(), sizes.size());
    piece.report(0);
    collective.size = size;
    TaskGraph graph;
    const TeamId team = graph.add_team({"ranks", ranks, run.ranks});
    graph.add_task(graph.add_work({std::string(name_of(run.operation)), team, Part::communication, collective}));
    const Timeline timeline = run_graph(fabric, graph, folding, piece);

    TimedCollective& result = run.results.emplace_back();
    result.size = size;
    result.time = timeline.end;
    result.traffic = timeline.lanes.front().front().traffic;
    result.algorithm_bandwidth = result.time > Seconds{} ? size / result.time : Bandwidth{};
    result.bus_bandwidth = result.algorithm_bandwidth * bus_factor(run.operation, run.ranks);
    result.fastest = fastest_candidate(result, planner.candidates(ranks, collective), timer);

    // With the same choices, no bytes show the latency, and very many the rate.
    constexpr double many = 1e6;
    const auto resized = [&](Bytes other) {
      const Collective same{.operation = run.operation,
                            .size = other,
                            .algorithm = result.traffic.algorithm,
                            .protocol = result.traffic.protocol,
                            .routing = collective.routing};
      return candidate_traffic(profile, same).front();
    };
    explain_collective(result, timer, resized(Bytes{}));
    result.range = collective_range(fabric.cluster(), profile, result.time, timer.time(resized(many * size)) / many);
    draws.account_for(result);
  }
  return run;
}

}  // namespace fabricsim
