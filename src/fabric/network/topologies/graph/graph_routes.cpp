#include <algorithm>
#include <map>

#include "fabric/network/topologies/graph/graph_network.hpp"

// The part of GraphNetwork that carries traffic.
namespace fabricsim {

template <class Visit>
void GraphNetwork::for_each_way(Access from, Access to, Visit visit) const {
  int nearest = SwitchGraph::unreachable;
  double total = 0;
  for (const Port& out : accesses_[from]) {
    for (const Port& in : accesses_[to]) {
      const int hops = graph_.hops(out.vertex, in.vertex);
      total = hops < nearest ? 0 : total;
      nearest = std::min(nearest, hops);
      total += hops == nearest ? out.rate * in.rate : 0;
    }
  }
  for (const Port& out : accesses_[from]) {
    for (const Port& in : accesses_[to]) {
      if (nearest != SwitchGraph::unreachable && graph_.hops(out.vertex, in.vertex) == nearest) {
        visit(out, in, out.rate * in.rate / total);
      }
    }
  }
}

void GraphNetwork::add_port_loads(const Port& out, const Port& in, double weight, LinkSums& sums) const {
  if (out.bundle != no_bundle) {
    sums.add(links().links_of(out.bundle).out, weight);
  }
  if (in.bundle != no_bundle) {
    sums.add(links().links_of(in.bundle).in, weight);
  }
}

void GraphNetwork::route(Access from, Access to, double weight, Route& loads) const {
  LinkSums& sums = LinkSums::borrow();
  for_each_way(from, to, [&](const Port& out, const Port& in, double share) {
    add_port_loads(out, in, weight * share, sums);
    graph_.send(std::array{SwitchGraph::Source{out.vertex, weight * share}}, in.vertex, sums);
  });
  sums.append_to(loads);
}

void GraphNetwork::all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const {
  LinkSums& sums = LinkSums::borrow();
  std::map<int, std::vector<double>> demands;  // to a vertex, from each
  const auto add_pairs = [&](std::span<const Endpoint> members, double factor) {
    std::map<Access, Endpoint> totals;
    for (const Endpoint& member : members) {
      totals[member.access].sends += member.sends * factor;
      totals[member.access].receives += member.receives;
    }
    const std::vector<std::pair<Access, Endpoint>> listed(totals.begin(), totals.end());
    for (const auto& [to, receiver] : listed) {
      for (const auto& [from, sender] : listed) {
        const double bytes = from == to ? 0 : sender.sends * receiver.receives;
        for_each_way(from, to, [&](const Port& out, const Port& in, double share) {
          add_port_loads(out, in, bytes * share, sums);
          demands.try_emplace(in.vertex, graph_.vertices().size()).first->second[out.vertex] += bytes * share;
        });
      }
    }
  };
  add_pairs(endpoints, weight);
  for (const std::span<const Endpoint> island : islands_of(endpoints)) {
    add_pairs(island, -weight);
  }
  std::vector<SwitchGraph::Source> sources;
  for (const auto& [to, bytes] : demands) {
    sources.clear();
    for (int from = 0; from < std::ssize(bytes); ++from) {
      if (bytes[from] > 1e-9 * weight) {
        sources.push_back({from, bytes[from]});
      }
    }
    graph_.send(sources, to, sums);
  }
  sums.append_to(loads);
}

/// Where the graph is no tree, streams that are merged on their way are taken to fill nothing.
std::vector<Cut> GraphNetwork::cuts(std::span<const Endpoint> endpoints) const {
  std::vector<Endpoint> below(endpoints.begin(), endpoints.end());
  for (Endpoint& endpoint : below) {
    endpoint.access = branches_[accesses_[endpoint.access].front().vertex];
  }
  std::vector<Cut> found = NestedCuts{links(), above_}.cuts(below);
  std::erase_if(found, [&](const Cut& cut) { return links().at_link(cut.links.out).speed <= 0; });
  return found;
}

std::optional<Access> GraphNetwork::main_access(int node, bool is_last) const {
  std::optional<Access> found;
  for (int nic = written_.first_nics[node]; nic < written_.first_nics[node + 1] && (is_last || !found); ++nic) {
    if (written_.nics[nic].works && plane_of(written_.nics[nic].index) == written_.main_plane) {
      found = access_of_[nic];
    }
  }
  return found;
}

Way GraphNetwork::way_between(Access from, Access to) const {
  Way way{1, switch_latency_};
  for_each_way(from, to, [&](const Port& out, const Port& in, double /*share*/) {
    way.switches = graph_.hops(out.vertex, in.vertex) + 1;
    way.latency = std::max(
        way.latency, switch_latency_ * way.switches + graph_.latency(out.vertex, in.vertex) + out.latency + in.latency);
  });
  return way;
}

Way GraphNetwork::longest_way(std::span<const int> nodes, bool changes_rail) const {
  Way longest{1, switch_latency_};
  const auto reach = [&](std::optional<Access> from, std::optional<Access> to) {
    if (from && to) {
      const Way way = way_between(*from, *to);
      longest = {std::max(longest.switches, way.switches), std::max(longest.latency, way.latency)};
    }
  };
  int previous = nodes.back();
  for (const int node : nodes) {
    reach(main_access(previous, false), main_access(node, false));
    previous = node;
  }
  if (changes_rail) {
    reach(main_access(nodes.front(), false), main_access(nodes.back(), true));
  }
  return longest;
}

}  // namespace fabricsim
