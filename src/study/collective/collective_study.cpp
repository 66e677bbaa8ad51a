#include "study/collective/collective_study.hpp"

#include <algorithm>

#include "collective/traffic_planner.hpp"
#include "core/argument.hpp"
#include "core/format.hpp"
#include "fabric/ranks.hpp"

namespace fabricsim {
namespace {

/// Explains a result by its longest phase: is that mostly latency, or else do its links or its kernel set the rate?
void explain_collective(TimedCollective& result, TrafficPlanner& planner, Group group, const Traffic& empty) {
  Seconds longest;
  for (const Phase& phase : result.traffic.phases) {
    const Bottleneck tightest = planner.bottleneck(group, phase.pattern);
    if (const Seconds time = phase_time(phase, tightest.rate); time > longest) {
      longest = time;
      const bool fills = tightest.rate <= phase.rate_limit.value_or(tightest.rate) * 1.001;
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

}  // namespace

CollectiveRun run_collective(const Fabric& fabric, std::vector<Rank> ranks, Collective collective,
                             const std::vector<Bytes>& sizes, Folding folding, const Progress& progress) {
  if (ranks.empty()) {
    ranks = every_rank(fabric);
  }
  std::vector<bool> has_node(fabric.node_count());
  for (const Rank rank : ranks) {
    if (rank >= fabric.rank_count()) {
      throw InputError(argument("ranks"), fmt::format("there is no rank {}: the cluster has {}, counted from 0", rank,
                                                      counted(fabric.rank_count(), "GPU")));
    }
    has_node[fabric.node_of(rank)] = true;
  }
  CollectiveRun run{.operation = collective.operation,
                    .ranks = static_cast<int>(ranks.size()),
                    .nodes = static_cast<int>(std::ranges::count(has_node, true))};
  TrafficPlanner planner(fabric);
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
    const Collective without_bytes{run.operation, Bytes{}, result.traffic.algorithm, result.traffic.protocol};
    explain_collective(result, planner, ranks, planner.traffic(ranks, without_bytes));
  }
  return run;
}

}  // namespace fabricsim
