#include "engine/folding/collisions.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace fabricsim {
namespace {

/// For a team that runs one collective of the user's own, how many lie on the longest chain up to it; otherwise 0.
std::vector<int> waves_of(const TaskGraph& graph) {
  std::vector<int> waves(graph.teams().size());
  std::vector<int> runs(graph.teams().size());
  std::vector<int> depths(graph.task_count());
  for (TaskId task = 0; task < graph.task_count(); ++task) {
    for (const TaskId earlier : graph.after(task)) {
      depths[task] = std::max(depths[task], depths[earlier]);
    }
    if (const Work& work = graph.work(task); std::holds_alternative<Collective>(work.action)) {
      waves[work.team] = ++runs[work.team] == 1 && work.part == Part::communication ? depths[task] : 0;
      ++depths[task];
    }
  }
  return waves;
}

Part part_of_pattern(const TaskGraph& graph, const std::vector<WorkId>& collectives, const GroupShape& shape,
                     Pattern pattern) {
  const auto first = std::ranges::find_if(shape.traffic, [&](const Traffic& traffic) {
    return std::ranges::count(traffic.phases, pattern, &Phase::pattern) > 0;
  });
  return graph.works()[collectives[first - shape.traffic.begin()]].part;
}

}  // namespace

void find_collisions(const Fabric& fabric, const TaskGraph& graph, TrafficPlanner& planner, GroupTraffic& placed) {
  struct Cohort {
    FlowCensus census;
    std::vector<std::pair<GroupShape*, std::size_t>> patterns;
  };
  const std::vector<int> waves = waves_of(graph);
  std::map<std::tuple<Part, Pattern, int>, Cohort> cohorts;
  std::vector<std::vector<FlowCensus*>> censuses(placed.shapes.size());  // for each pattern
  for (const PlacedGroup& group : placed.groups) {
    GroupShape& shape = placed.shapes[group.shape];
    for (std::size_t index = 0; index < shape.patterns.size(); ++index) {
      const Pattern pattern = shape.patterns[index];
      if (index == censuses[group.shape].size()) {
        const std::tuple key{part_of_pattern(graph, placed.collectives[group.team], shape, pattern), pattern,
                             waves[group.team]};
        Cohort& cohort = cohorts.try_emplace(key, Cohort{{fabric.topology(), fabric.cluster()}}).first->second;
        cohort.patterns.emplace_back(&shape, index);
        censuses[group.shape].push_back(&cohort.census);
      }
      planner.count_flows(group.ranks, pattern, *censuses[group.shape][index]);
    }
  }
  for (const auto& [key, cohort] : cohorts) {
    const double crowding = cohort.census.crowding();
    for (const auto& [shape, index] : cohort.patterns) {
      shape->crowding[index] = crowding;
    }
  }
}

}  // namespace fabricsim
