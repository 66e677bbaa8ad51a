#include "study/analysis/carried_bytes.hpp"

#include <algorithm>
#include <map>

#include "collective/traffic_planner.hpp"

namespace fabricsim {
namespace {

using PatternBytes = std::map<Pattern, Bytes>;

PatternBytes bytes_by_pattern(TrafficPlanner& planner, const TaskGraph& graph, std::span<const WorkId> collectives,
                              Group group) {
  PatternBytes totals;
  for (const WorkId work : collectives) {
    for (const Phase& phase : planner.traffic(group, std::get<Collective>(graph.works()[work].action)).phases) {
      totals[phase.pattern] += static_cast<double>(graph.runs_of(work)) * phase.bytes;
    }
  }
  return totals;
}

/// Calls `add(link, bytes)` for the traffic of every group that `matters`.
template <class Matters, class Add>
void count_carried(const Fabric& fabric, const TaskGraph& graph, Matters matters, Add add) {
  std::map<TeamId, std::vector<WorkId>> collectives;
  for (WorkId work = 0; work < std::ssize(graph.works()); ++work) {
    if (std::holds_alternative<Collective>(graph.works()[work].action)) {
      collectives[graph.works()[work].team].push_back(work);
    }
  }
  TrafficPlanner planner(fabric);
  std::vector<LinkLoad> loads;
  for (const auto& [team, works] : collectives) {
    std::map<std::uint64_t, PatternBytes> by_shape;
    for (int index = 0; index < graph.teams()[team].group_count(); ++index) {
      const Group group = graph.teams()[team].group(index);
      if (!matters(group)) {
        continue;
      }
      const auto [known, is_new] = by_shape.try_emplace(planner.shape(group));
      if (is_new) {
        known->second = bytes_by_pattern(planner, graph, works, group);
      }
      for (const auto& [pattern, bytes] : known->second) {
        loads.clear();
        planner.add_bytes(group, pattern, loads);
        for (const LinkLoad& load : loads) {
          add(load.link, load.weight * bytes);
        }
      }
    }
  }
}

/// A link inside a node carries only the traffic of groups that have a rank there.
bool can_load(const Fabric& fabric, Group group, LinkId link) {
  if (!fabric.is_inside_node(link)) {
    const int node = fabric.node_of(group.front());
    return std::ranges::any_of(group, [&](Rank rank) { return fabric.node_of(rank) != node; });
  }
  return std::ranges::any_of(group, [&](Rank rank) {
    const NodePlace& place = fabric.place(fabric.node_of(rank));
    return link >= place.first_link && link - place.first_link < std::ssize(fabric.wiring(place.kind).links());
  });
}

}  // namespace

std::vector<Bytes> carried_bytes(const Fabric& fabric, const TaskGraph& graph, std::span<const LinkId> links) {
  std::vector<Bytes> carried(links.size());
  const auto matters = [&](Group group) {
    return std::ranges::any_of(links, [&](LinkId link) { return can_load(fabric, group, link); });
  };
  count_carried(fabric, graph, matters, [&](LinkId link, Bytes bytes) {
    if (const auto found = std::ranges::find(links, link); found != links.end()) {
      carried[found - links.begin()] += bytes;
    }
  });
  return carried;
}

std::vector<Bytes> carried_bytes(const Fabric& fabric, const TaskGraph& graph) {
  std::vector<Bytes> carried(fabric.link_count());
  count_carried(
      fabric, graph, [](Group /*group*/) { return true; }, [&](LinkId link, Bytes bytes) { carried[link] += bytes; });
  return carried;
}

}  // namespace fabricsim
