#include "fabric/network/topologies/joined_sites.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "fabric/network/sites.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

double total_of(std::span<const Endpoint> endpoints, double Endpoint::*amount) {
  return std::accumulate(endpoints.begin(), endpoints.end(), 0.0,
                         [&](double sum, const Endpoint& endpoint) { return sum + endpoint.*amount; });
}

}  // namespace

JoinedSites::JoinedSites(const Cluster& cluster, LinkId first_link) : Topology(first_link), described_(*cluster.sites) {
  const std::vector<int> bounds = site_bounds(cluster);
  SwitchCounts counted;
  int nics = 0;
  for (int site = 0; site < described_.count; ++site) {
    Cluster alone = site_alone(cluster, bounds[site], bounds[site + 1]);
    widest_ = most_nics(alone) > nics ? site : widest_;
    nics = std::max(nics, most_nics(alone));
    add_site(std::move(alone), bounds[site], counted);
  }
  degraded_switches(cluster, SwitchLevel::leaf, counted.leaves);
  degraded_switches(cluster, SwitchLevel::spine, counted.spines);
  first_long_bundle_ = links().size();
  const Link link{LinkKind::long_link, described_.bandwidth, described_.bandwidth * network_kind(cluster).efficiency};
  for (int pair = 0; pair < site_count() * (site_count() - 1) / 2; ++pair) {
    own_links().add({.link = link, .cables = 1});
  }
}

/// `counted` holds the switches of the sites before it, from which its own count on. A torus's routers are its leaves.
void JoinedSites::add_site(Cluster alone, int first_node, SwitchCounts& counted) {
  std::vector<DegradedPart> degraded = std::exchange(alone.degraded, {});
  std::unique_ptr<Topology> network = make_topology(alone, links().end_link());
  const int accesses = network->access_count();
  Inventory parts;
  network->add_parts(parts);
  const SwitchCounts before = counted;
  counted.leaves += network->is_direct() ? accesses : parts.switches_of(SwitchLevel::leaf);
  counted.spines += parts.switches_of(SwitchLevel::spine);
  const auto keep_own = [](std::optional<IndexList>& numbers, Count first, Count end) {
    if (numbers) {
      std::erase_if(numbers->indices, [&](int number) { return number < first || number >= end; });
      std::ranges::for_each(numbers->indices, [&](int& number) { number -= static_cast<int>(first); });
    }
  };
  for (DegradedPart& part : degraded) {
    keep_own(part.leaf, before.leaves, counted.leaves);
    keep_own(part.spine, before.spines, counted.spines);
  }
  if (!degraded.empty()) {
    alone.degraded = std::move(degraded);
    network = make_topology(alone, links().end_link());
  }
  for (const Bundle& bundle : network->links().all()) {
    own_links().add(bundle);
  }
  sites_.push_back({first_node, access_count_, std::move(network)});
  access_count_ += accesses;
}

int JoinedSites::site_of_node(int node) const {
  return static_cast<int>(std::ranges::upper_bound(sites_, node, {}, &Site::first_node) - sites_.begin()) - 1;
}

int JoinedSites::site_of_access(Access access) const {
  return static_cast<int>(std::ranges::upper_bound(sites_, access, {}, &Site::first_access) - sites_.begin()) - 1;
}

Duplex JoinedSites::long_link(int from, int to) const {
  const int higher = std::max(from, to);
  const Duplex upward = links().links_of(first_long_bundle_ + higher * (higher - 1) / 2 + std::min(from, to));
  return from < to ? upward : Duplex{upward.in, upward.out};
}

Access JoinedSites::access_of(Nic nic) const {
  const Site& site = sites_[site_of_node(nic.node)];
  return site.first_access + site.network->access_of({nic.node - site.first_node, nic.index});
}

double JoinedSites::nic_share(Nic nic) const {
  const Site& site = sites_[site_of_node(nic.node)];
  return site.network->nic_share({nic.node - site.first_node, nic.index});
}

bool JoinedSites::is_cut_off(Nic nic) const {
  const Site& site = sites_[site_of_node(nic.node)];
  return site.network->is_cut_off({nic.node - site.first_node, nic.index});
}

std::vector<std::vector<Endpoint>> JoinedSites::by_site(std::span<const Endpoint> endpoints) const {
  std::vector<std::vector<Endpoint>> lists(sites_.size());
  std::vector<int> last_islands(sites_.size(), -1);
  for (Endpoint endpoint : endpoints) {
    const int site = site_of_access(endpoint.access);
    const bool is_new = std::exchange(last_islands[site], endpoint.island) != endpoint.island;
    endpoint.island = lists[site].empty() ? 0 : lists[site].back().island + (is_new ? 1 : 0);
    endpoint.access -= sites_[site].first_access;
    lists[site].push_back(endpoint);
  }
  return lists;
}

void JoinedSites::to_border(int site, std::vector<Endpoint> endpoints, bool outward, double weight,
                            Route& loads) const {
  for (Endpoint& endpoint : endpoints) {
    endpoint.sends = outward ? endpoint.sends : endpoint.receives;
  }
  for (const Cut& cut : sites_[site].network->cuts(endpoints)) {
    loads.push_back({outward ? cut.links.out : cut.links.in, cut.total * weight});
  }
}

void JoinedSites::route(Access from, Access to, double weight, Route& loads) const {
  const int source = site_of_access(from);
  const int target = site_of_access(to);
  from -= sites_[source].first_access;
  to -= sites_[target].first_access;
  if (source == target) {
    sites_[source].network->route(from, to, weight, loads);
    return;
  }
  to_border(source, {{from, 0, 1, 1}}, true, weight, loads);
  loads.push_back({long_link(source, target).out, weight});
  to_border(target, {{to, 0, 1, 1}}, false, weight, loads);
}

bool JoinedSites::ring(std::span<const int> nodes, double weight, Route& loads) const {
  if (!is_direct() || site_of_node(nodes.front()) != site_of_node(nodes.back())) {
    return false;
  }
  const Site& site = sites_[site_of_node(nodes.front())];
  std::vector<int> own(nodes.size());
  std::ranges::transform(nodes, own.begin(), [&](int node) { return node - site.first_node; });
  return site.network->ring(own, weight, loads);
}

void JoinedSites::all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const {
  const std::vector<std::vector<Endpoint>> lists = by_site(endpoints);
  std::vector<Endpoint> totals;
  totals.reserve(lists.size());
  for (const std::vector<Endpoint>& list : lists) {
    totals.push_back({.sends = total_of(list, &Endpoint::sends), .receives = total_of(list, &Endpoint::receives)});
  }
  for (int site = 0; site < site_count(); ++site) {
    if (lists[site].empty()) {
      continue;
    }
    if (lists[site].back().island > 0) {
      sites_[site].network->all_to_all(lists[site], weight, loads);
    }
    Endpoint others;
    for (int other = 0; other < site_count(); ++other) {
      if (other != site && !lists[other].empty()) {
        loads.push_back({long_link(site, other).out, weight * totals[site].sends * totals[other].receives});
        others.sends += totals[other].sends;
        others.receives += totals[other].receives;
      }
    }
    if (lists[site].size() < endpoints.size()) {
      to_border(site, lists[site], true, weight * others.receives, loads);
      to_border(site, lists[site], false, weight * others.sends, loads);
    }
  }
}

std::vector<Cut> JoinedSites::cuts(std::span<const Endpoint> endpoints) const {
  const std::vector<std::vector<Endpoint>> lists = by_site(endpoints);
  std::vector<Cut> all;
  for (int site = 0; site < site_count(); ++site) {
    const std::vector<Cut> own = lists[site].empty() ? std::vector<Cut>() : sites_[site].network->cuts(lists[site]);
    all.insert(all.end(), own.begin(), own.end());
  }
  return all;
}

Way JoinedSites::longest_way(std::span<const int> nodes, bool changes_rail) const {
  std::vector<std::vector<int>> lists(sites_.size());
  for (const int node : nodes) {
    const int site = site_of_node(node);
    lists[site].push_back(node - sites_[site].first_node);
  }
  Way longest;
  for (int site = 0; site < site_count(); ++site) {
    if (!lists[site].empty()) {
      const Way way = sites_[site].network->longest_way(lists[site], changes_rail);
      const int least_switches = lists[site].size() < nodes.size() ? 2 : 1;
      longest = {std::max({longest.switches, way.switches, least_switches}), std::max(longest.latency, way.latency)};
    }
  }
  return longest;
}

}  // namespace fabricsim
