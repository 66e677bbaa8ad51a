#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/format.hpp"
#include "fabric/network/topologies/graph/graph_network.hpp"

// The part of GraphNetwork that names, counts and draws it.
namespace fabricsim {
namespace {

SwitchLevel level_at(int height) { return static_cast<SwitchLevel>(std::min(height, 2)); }

}  // namespace

std::string GraphNetwork::vertex_name(int vertex) const {
  const std::vector<int>& switches = graph_.vertices()[vertex].switches;
  const std::string& name = written_.switches[switches.front()].name;
  if (switches.size() > 1) {
    return fmt::format("{} and {} like it", name, with_commas(std::ssize(switches) - 1));
  }
  return name.empty() ? "cable" : name;
}

std::string GraphNetwork::link_name(LinkId link) const {
  const std::size_t bundle = links().bundle_of(link);
  if (bundle < graph_.ends().size()) {
    return links().name(link, vertex_name(graph_.ends()[bundle].first), vertex_name(graph_.ends()[bundle].second));
  }
  const auto& [nic, vertex] = port_ends_[bundle - graph_.ends().size()];
  return links().name(link, fmt::format("node {} NIC {}", nic.node, nic.index), vertex_name(vertex));
}

std::vector<double> GraphNetwork::ports_used() const {
  std::vector<double> ports(written_.switches.size());
  for (const WrittenGraph::Trunk& trunk : written_.trunks) {
    ports[trunk.from] += trunk.cables.rate() / port_speed_;
    ports[trunk.to] += trunk.cables.rate() / port_speed_;
  }
  for (const WrittenGraph::WrittenNic& nic : written_.nics) {
    for (const WrittenGraph::Plug& plug : nic.plugs) {
      ports[plug.to] += plug.cables.rate() / port_speed_;
    }
  }
  return ports;
}

void GraphNetwork::add_parts(Inventory& parts) const {
  const auto level_of = [&](int index) { return level_at(graph_.vertices()[graph_.vertex_of(index)].height); };
  std::vector<std::set<int>> nodes_below(written_.switches.size());
  for (const WrittenGraph::WrittenNic& nic : written_.nics) {
    for (const WrittenGraph::Plug& plug : nic.plugs) {
      nodes_below[plug.to].insert(nic.node);
    }
  }
  for (const WrittenGraph::WrittenNic& nic : written_.nics) {
    for (const WrittenGraph::Plug& plug : nic.plugs) {
      const std::set<int>& nodes = nodes_below[plug.to];
      const bool is_direct = written_.switches[plug.to].name.empty();
      parts.add(CableLot{is_direct ? "NIC to NIC" : "NIC to leaf", plug.cables.speed,
                         std::ssize(nodes) <= copper_nodes_, false,
                         is_direct && nic.node != *nodes.begin() ? 0 : plug.cables.count});
    }
  }
  for (const WrittenGraph::Trunk& trunk : written_.trunks) {
    const auto [lower, upper] = std::minmax({level_of(trunk.from), level_of(trunk.to)});
    parts.add(CableLot{fmt::format("{} to {}", name_of(lower), name_of(upper)), trunk.cables.speed, false, true,
                       trunk.cables.count});
  }
  const std::vector<double> used = ports_used();
  for (int index = 0; index < std::ssize(used); ++index) {
    const WrittenGraph::Switch& one = written_.switches[index];
    const Count ports =
        std::max<Count>(switch_ports_.at(one.holds_nics ? 0 : 1), std::llround(std::ceil(used[index] - 1e-9)));
    parts.add(SwitchLot{level_of(index), ports, port_speed_, one.name.empty() ? 0 : 1, used[index]});
  }
}

/// A row for each level, whose boxes bear the switches' names while they are few.
std::vector<std::vector<BoxId>> GraphNetwork::draw(Drawing& drawing) const {
  constexpr int most_rows = 4;
  std::map<int, std::vector<int>, std::greater<>> rows;
  for (int vertex = 0; vertex < std::ssize(graph_.vertices()); ++vertex) {
    rows[std::min(graph_.vertices()[vertex].height, most_rows - 1)].push_back(vertex);
  }
  std::vector<BoxId> box_of(graph_.vertices().size());
  for (const auto& [height, members] : rows) {
    const Count per_box = ceil_div(std::ssize(members), Drawing::most_boxes);
    const Drawing::Row row = drawing.add_row("", "", std::ssize(members), per_box);
    std::map<BoxId, std::vector<int>> switches;
    for (int index = 0; index < std::ssize(members); ++index) {
      box_of[members[index]] = row.box_of(index);
      std::ranges::copy(graph_.vertices()[members[index]].switches, std::back_inserter(switches[row.box_of(index)]));
    }
    for (const auto& [box, inside] : switches) {
      const std::string& name = written_.switches[inside.front()].name;
      drawing.rename(box, name.empty() ? "cable" : name,
                     inside.size() > 1 ? fmt::format("and {} more", with_commas(std::ssize(inside) - 1)) : "");
    }
  }
  for (int bundle = 0; bundle < std::ssize(graph_.ends()); ++bundle) {
    drawing.connect(box_of[graph_.ends()[bundle].second], box_of[graph_.ends()[bundle].first],
                    links().links_of(bundle));
  }
  std::vector<std::vector<BoxId>> boxes;
  for (const Ports& ports : accesses_) {
    std::set<BoxId> distinct;
    for (const Port& port : ports) {
      distinct.insert(box_of[port.vertex]);
    }
    boxes.emplace_back(distinct.begin(), distinct.end());
  }
  return boxes;
}

std::string GraphNetwork::description() const {
  const std::set<int> planes(written_.planes.begin(), written_.planes.end());
  return fmt::format("{}, shortest paths, {} routing",
                     planes.size() > 1 ? " in " + counted(std::ssize(planes), "plane") : "", name_of(routing_));
}

std::vector<std::string> GraphNetwork::cautions() const {
  std::vector<std::string> found;
  const auto is_loose = [](const WrittenGraph::WrittenNic& nic) { return nic.plugs.empty(); };
  if (const auto loose = std::ranges::find_if(written_.nics, is_loose); loose != written_.nics.end()) {
    found.push_back(fmt::format("cluster.network.links leaves out {}, such as node{}.nic{}. Traffic takes the others.",
                                counted(std::ranges::count_if(written_.nics, is_loose), "NIC"), loose->node,
                                loose->index));
  }
  const auto is_dead_end = [](const SwitchGraph::Vertex& vertex) {
    return vertex.height > 0 &&
           std::ranges::all_of(vertex.edges, [&](const auto& edge) { return edge.to == vertex.edges[0].to; });
  };
  if (const auto end = std::ranges::find_if(graph_.vertices(), is_dead_end); end != graph_.vertices().end()) {
    found.push_back(fmt::format("The switch {} leads nowhere, so it carries nothing; check its name.",
                                in_quotes(written_.switches[end->switches.front()].name)));
  }
  const std::vector<double> used = ports_used();
  for (std::size_t index = 0; index < used.size(); ++index) {
    const WrittenGraph::Switch& one = written_.switches[index];
    if (const Count ports = switch_ports_.at(one.holds_nics ? 0 : 1);
        !one.name.empty() && used[index] > static_cast<double>(ports) + 1e-9) {
      found.push_back(fmt::format(
          "No such network can be built: the switch {} needs {:g} ports, and has {}. It is simulated as if it had "
          "them; raise cluster.network.{}.",
          in_quotes(one.name), std::ceil(used[index]), ports, one.holds_nics ? "switch_ports" : "spine_ports"));
      break;
    }
  }
  return found;
}

}  // namespace fabricsim
