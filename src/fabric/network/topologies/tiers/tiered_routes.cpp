#include <algorithm>

#include "fabric/network/topologies/tiers/tiered_network.hpp"

// The part of TieredNetwork that carries traffic. A NIC spreads it over its ports, and each port keeps to its like.
namespace fabricsim {

double TieredNetwork::nic_share(Nic nic) const {
  if (layout_.ports == 1) {
    return 1;
  }
  double working = 0;
  for (int port = 0; port < layout_.ports; ++port) {
    working += works(access_of(nic), port) ? 1 : 0;
  }
  return working / layout_.ports;
}

void TieredNetwork::climb(int from, int to, double weight, Route& loads) const {
  for (auto tier = tiers_.begin(); from != to; ++tier) {
    loads.push_back({links().links_of(from).out, weight * tier->detour});
    loads.push_back({links().links_of(to).in, weight * tier->detour});
    from = above_[from];
    to = above_[to];
  }
}

std::vector<std::vector<Endpoint>> TieredNetwork::by_port(std::span<const Endpoint> endpoints) const {
  std::vector<std::vector<Endpoint>> ports;
  for (int port = 0; port < layout_.ports; ++port) {
    if (layout_.ports == 1 ||
        std::ranges::all_of(endpoints, [&](const Endpoint& one) { return works(one.access, port); })) {
      for (Endpoint& endpoint : ports.emplace_back(endpoints.begin(), endpoints.end())) {
        endpoint.access = leaf_of(endpoint.access, port);
      }
    }
  }
  if (ports.empty()) {
    throw InputError("cluster.degraded",
                     "failed leaves have left two NICs with no port in common, and so no route; leave a node out");
  }
  return ports;
}

void TieredNetwork::route(Access from, Access to, double weight, Route& loads) const {
  if (layout_.ports == 1) {
    climb(from, to, weight, loads);
    return;
  }
  const auto ports = by_port(std::array{Endpoint{from}, Endpoint{to}});
  for (const std::vector<Endpoint>& ends : ports) {
    climb(ends[0].access, ends[1].access, weight / static_cast<double>(ports.size()), loads);
  }
}

void TieredNetwork::all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const {
  const auto ports = by_port(endpoints);
  for (const std::vector<Endpoint>& ends : ports) {
    NestedCuts{links(), above_}.all_to_all(ends, weight / static_cast<double>(ports.size()), loads);
  }
}

std::vector<Cut> TieredNetwork::cuts(std::span<const Endpoint> endpoints) const {
  const auto ports = by_port(endpoints);
  const auto count = static_cast<double>(ports.size());
  std::vector<Cut> found;
  for (const std::vector<Endpoint>& ends : ports) {
    for (const Cut& cut : NestedCuts{links(), above_}.cuts(ends)) {
      found.push_back({cut.links, cut.total / count, cut.largest / count});
    }
  }
  std::erase_if(found, [&](const Cut& cut) { return links().at_link(cut.links.out).cables == 0; });
  return found;
}

Way TieredNetwork::longest_way(std::span<const int> nodes, bool changes_rail) const {
  const auto [first, last] = std::ranges::minmax(nodes);
  int climbed = 0;
  for (int from = leaf_of(access_of({first, 0}), 0), to = leaf_of(access_of({last, 0}), 0); from != to; ++climbed) {
    from = above_[from];
    to = above_[to];
  }
  climbed = std::max(climbed, changes_rail && layout_.rails > layout_.rail_planes ? 1 : 0);
  const int switches = climbed == 0 ? 1 : switches_over(climbed);
  return {switches, switch_latency_ * switches};
}

Bandwidth TieredNetwork::bisection(std::span<const Halves> halves) const {
  std::vector<Halves> offers(links().size() + 1);
  for (Access access = 0; access < access_count(); ++access) {
    const auto ports = static_cast<double>(layout_.ports);
    const double share =
        std::max(nic_share({access / layout_.rails * *network_.nodes_per_leaf, access % layout_.rails}), 1 / ports);
    for (int port = 0; port < layout_.ports; ++port) {
      if (layout_.ports == 1 || works(access, port)) {
        offers[leaf_of(access, port)] = {halves[access][0] / (ports * share), halves[access][1] / (ports * share)};
      }
    }
  }
  Bandwidth flow;
  for (const Tier& tier : tiers_) {
    for (int part = tier.first; part < tier.end; ++part) {
      flow += paired(offers[part]);
      pass_up(offers[part], links()[part].link.line_rate * links()[part].speed * tier.crossing,
              above_[part] == no_bundle ? offers.back() : offers[above_[part]]);
    }
  }
  return flow + paired(offers.back());
}

}  // namespace fabricsim
