// Traffic passes through switches and never through a NIC, so each set of joined switches is a plane. Collectives pair
// NIC n of one node with NIC n of another, and so those must share one.
#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "fabric/network/joined_sets.hpp"
#include "fabric/network/topologies/graph/written_graph.hpp"

namespace fabricsim {
namespace {

/// The first of those that are counted most often.
int most_common(const std::map<int, int>& counts) {
  return counts.empty() ? -1 : std::ranges::max_element(counts, {}, [](const auto& one) { return one.second; })->first;
}

/// Each switch's plane, named by its first switch.
std::vector<int> planes_of_switches(const WrittenGraph& graph, bool is_whole) {
  JoinedSets sets(graph.switches.size());
  for (const WrittenGraph::Trunk& trunk : graph.trunks) {
    if (is_whole || std::min(graph.switches[trunk.from].speed, graph.switches[trunk.to].speed) > 0) {
      sets.join(trunk.from, trunk.to);
    }
  }
  std::vector<int> planes(graph.switches.size());
  for (std::size_t index = 0; index < planes.size(); ++index) {
    planes[index] = static_cast<int>(sets.first_of(index));
  }
  return planes;
}

[[noreturn]] void refuse_nic(const WrittenGraph& graph, const WrittenGraph::WrittenNic& nic) {
  const auto other =
      std::ranges::find_if(graph.nics, [&](const auto& one) { return one.index == nic.index && one.works; });
  throw InputError(fmt::format("cluster.network.links.{}", nic.plugs.front().line),
                   fmt::format("node{0}.nic{1} is cut off: no switches lead from it to node{2}.nic{1}; check this "
                               "switch's name, or link it to another",
                               nic.node, nic.index, other->node));
}

void check_node(const WrittenGraph& graph, int node) {
  std::optional<int> line;
  for (int index = graph.first_nics[node]; index < graph.first_nics[node + 1]; ++index) {
    const WrittenGraph::WrittenNic& nic = graph.nics[index];
    if (nic.works && graph.planes[nic.index] == graph.main_plane) {
      return;
    }
    line = nic.plugs.empty() ? line : nic.plugs.front().line;
  }
  if (line) {
    throw InputError(fmt::format("cluster.network.links.{}", *line),
                     fmt::format("node {} is cut off: no switches lead from it to the other nodes; check this "
                                 "switch's name, or link it to another",
                                 node));
  }
  throw InputError("cluster.network.links",
                   fmt::format("node {0} is cut off: no link names one of its NICs; add one, as in {{from: "
                               "node{0}.nic0, to: SWITCH}}, or lower cluster.nodes",
                               node));
}

}  // namespace

void find_planes(WrittenGraph& graph, bool is_whole) {
  const std::vector<int> plane_of = planes_of_switches(graph, is_whole);
  const auto planes_at = [&](const WrittenGraph::WrittenNic& nic) {
    std::set<int> planes;
    for (const WrittenGraph::Plug& plug : nic.plugs) {
      planes.insert(plane_of[plug.to]);
    }
    return planes;
  };
  std::vector<std::map<int, int>> nics_on_planes(graph.planes.size());
  for (const WrittenGraph::WrittenNic& nic : graph.nics) {
    for (const int plane : planes_at(nic)) {
      ++nics_on_planes[nic.index][plane];
    }
  }
  std::ranges::transform(nics_on_planes, graph.planes.begin(), most_common);
  std::set<std::pair<int, int>> seen;
  std::map<int, int> nodes_on_planes;
  for (WrittenGraph::WrittenNic& nic : graph.nics) {
    nic.works = planes_at(nic).contains(graph.planes[nic.index]);
    if (nic.works && seen.emplace(nic.node, graph.planes[nic.index]).second) {
      ++nodes_on_planes[graph.planes[nic.index]];
    }
  }
  graph.main_plane = most_common(nodes_on_planes);
  // A NIC that no node has cabled carries nothing, so it stands on no plane of its own.
  std::ranges::replace(graph.planes, -1, graph.main_plane);
  if (!is_whole) {
    return;
  }
  for (const WrittenGraph::WrittenNic& nic : graph.nics) {
    if (!nic.works && !nic.plugs.empty()) {
      refuse_nic(graph, nic);
    }
  }
  for (int node = 0; node + 1 < std::ssize(graph.first_nics); ++node) {
    check_node(graph, node);
  }
}

}  // namespace fabricsim
