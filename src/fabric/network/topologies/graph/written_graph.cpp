#include "fabric/network/topologies/graph/written_graph.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "core/format.hpp"
#include "core/limits.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

/// Takes `word` and the digits after it off the front of the text. A number too large to hold is past any cluster.
std::optional<Count> take_numbered(std::string_view& text, std::string_view word) {
  if (!text.starts_with(word) || text.substr(word.size()).starts_with('-')) {
    return std::nullopt;
  }
  Count number = limits::nics;
  const auto [end, error] = std::from_chars(text.data() + word.size(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return error == std::errc::invalid_argument ? std::nullopt : std::optional(number);
}

/// One end of a link: a NIC or a switch, by its place in the graph's list of those.
struct GraphEnd {
  bool is_nic = false;
  int index = 0;

  bool operator==(const GraphEnd&) const = default;
};

class GraphReader {
 public:
  GraphReader(WrittenGraph& graph, Bandwidth usual_speed) : graph_(graph), usual_speed_(usual_speed) {}

  void add(const WrittenLink& link, int line) {
    const std::string key = fmt::format("cluster.network.links.{}", line);
    const GraphEnd from = end_named(link.from, key + ".from");
    const GraphEnd to = end_named(link.to, key + ".to");
    if (from == to) {
      throw InputError(key, fmt::format("links {} to itself; name two different ends", in_quotes(link.from)));
    }
    const auto speed_at = [&](GraphEnd end) { return end.is_nic ? graph_.nics[end.index].speed : usual_speed_; };
    const Cabling cables{link.speed.value_or(std::min(speed_at(from), speed_at(to))), link.count, link.latency};
    if (!from.is_nic && !to.is_nic) {
      graph_.trunks.push_back({from.index, to.index, cables});
    } else if (from.is_nic && to.is_nic) {
      const int middle = add_switch("", key);
      plug(from.index, {middle, cables, line});
      plug(to.index, {middle, {cables.speed, cables.count}, line});
    } else {
      plug(from.is_nic ? from.index : to.index, {from.is_nic ? to.index : from.index, cables, line});
    }
  }

 private:
  void plug(int nic, const WrittenGraph::Plug& cable) {
    std::vector<WrittenGraph::Plug>& plugs = graph_.nics[nic].plugs;
    if (std::ssize(plugs) == limits::nic_ports) {
      throw InputError(fmt::format("cluster.network.links.{}", cable.line),
                       fmt::format("gives a NIC more than the limit of {} links", limits::nic_ports));
    }
    plugs.push_back(cable);
    graph_.switches[cable.to].holds_nics = true;
  }

  int add_switch(const std::string& name, const std::string& key) {
    if (std::ssize(graph_.switches) == limits::graph_switches) {
      throw InputError(key, fmt::format("makes more than the limit of {} switches; use a topology that is built in",
                                        with_commas(limits::graph_switches)));
    }
    graph_.switches.push_back({name});
    return static_cast<int>(graph_.switches.size()) - 1;
  }

  GraphEnd end_named(const std::string& written, const std::string& key) {
    const std::string name = lower_case(trimmed(written));
    std::string_view rest = name;
    const std::optional<Count> node = take_numbered(rest, "node");
    if (const std::optional<Count> nic = node ? take_numbered(rest, ".nic") : std::nullopt; nic && rest.empty()) {
      return {true, nic_of(*node, *nic, written, key)};
    }
    if (name.empty() || std::ssize(name) > limits::host_name_length) {
      throw InputError(key, fmt::format("needs a name of 1 to {} letters: a switch's, or a NIC's such as node0.nic0",
                                        limits::host_name_length));
    }
    const auto [known, is_new] = switches_.try_emplace(name);
    known->second = is_new ? add_switch(std::string(trimmed(written)), key) : known->second;
    return {false, known->second};
  }

  int nic_of(Count node, Count nic, const std::string& written, const std::string& key) const {
    if (const Count nodes = std::ssize(graph_.first_nics) - 1; node >= nodes) {
      throw InputError(key, fmt::format("there is no {}: the cluster has {}, counted from 0; raise cluster.nodes",
                                        in_quotes(written), counted(nodes, "node")));
    }
    if (const int nics = graph_.first_nics[node + 1] - graph_.first_nics[node]; nic >= nics) {
      throw InputError(key, fmt::format("there is no {}: node {} has {}, counted from 0", in_quotes(written), node,
                                        counted(nics, "NIC")));
    }
    return graph_.first_nics[node] + static_cast<int>(nic);
  }

  WrittenGraph& graph_;
  Bandwidth usual_speed_;
  std::map<std::string, int> switches_;
};

/// Switches that hold NICs count as leaves, and all others as spines, each in the order of their first mention.
void degrade_switches(WrittenGraph& graph, const Cluster& cluster) {
  for (const SwitchLevel level : {SwitchLevel::leaf, SwitchLevel::spine}) {
    std::vector<WrittenGraph::Switch*> members;
    for (WrittenGraph::Switch& one : graph.switches) {
      if (!one.name.empty() && one.holds_nics == (level == SwitchLevel::leaf)) {
        members.push_back(&one);
      }
    }
    for (const auto& [index, speed] : degraded_switches(cluster, level, std::ssize(members))) {
      members[index]->speed = speed;
    }
  }
}

}  // namespace

WrittenGraph::WrittenGraph(const Cluster& cluster) : first_nics{0} {
  for (const NodeGroup& group : node_groups(cluster)) {
    for (int turn = 0; turn < group.nodes; ++turn) {
      for (int index = 0; index < *group.node.nics; ++index) {
        nics.push_back({static_cast<int>(first_nics.size()) - 1, index, *group.node.nic_speed});
      }
      first_nics.push_back(static_cast<int>(nics.size()));
    }
  }
  GraphReader reader(*this, fastest_nic(cluster));
  for (int line = 0; line < std::ssize(cluster.network.links); ++line) {
    reader.add(cluster.network.links[line], line);
  }
  planes.resize(most_nics(cluster));
  find_planes(*this, true);
  degrade_switches(*this, cluster);
  find_planes(*this, false);
}

}  // namespace fabricsim
