#include "fabric/network/topologies/tiered_network.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/format.hpp"
#include "fabric/network/ecmp.hpp"

namespace fabricsim {

void fill_leaves(Network& network, int nodes_per_leaf) {
  network.nodes_per_leaf = network.nodes_per_leaf.value_or(std::max(nodes_per_leaf, 1));
  if (network.nodes_per_pod.value_or(0) % *network.nodes_per_leaf != 0) {
    throw InputError("cluster.network.nodes_per_pod",
                     fmt::format("must be a multiple of nodes_per_leaf, which is {}", *network.nodes_per_leaf));
  }
}

TieredNetwork::TieredNetwork(const Cluster& cluster, LinkId first_link, int rails, const Tier& leaves)
    : Topology(first_link),
      network_(cluster.network),
      switch_latency_(network_switch(cluster).latency),
      nodes_(cluster.nodes),
      blocks_(static_cast<int>(ceil_div(cluster.nodes, *network_.nodes_per_leaf))),
      rails_(rails) {
  open_tier(leaves, blocks_ * rails_);
  int node = 0;
  for (const NodeGroup& group : node_groups(cluster)) {
    for (const int end = node + group.nodes; node < end; ++node) {
      for (int nic = 0; nic < *group.node.nics; ++nic) {
        const int leaf = TieredNetwork::access_of({node, nic});
        own_links()[leaf].link.line_rate += *group.node.nic_speed;
        own_links()[leaf].cables = ++nics_below_[leaf];
      }
    }
  }
  thin(cluster);
  if (tiers_.front().size() == 1) {
    own_links()[0].cables = 0;
  }
  degrade(cluster);
}

void TieredNetwork::open_tier(Tier tier, int parts) {
  tier.first = links().size();
  for (int part = 0; part < parts; ++part) {
    tier.end = own_links().add({.link = {.kind = tier.kind}}) + 1;
  }
  above_.resize(tier.end, no_bundle);
  nics_below_.resize(tier.end);
  tiers_.push_back(tier);
}

void TieredNetwork::add_tier(const Cluster& cluster, Tier tier) {
  if (tier.blocks >= blocks_) {
    return;
  }
  const Tier below = tiers_.back();
  const int children = tier.blocks / below.blocks * (tiers_.size() == 1 ? rails_ : 1);
  open_tier(tier, static_cast<int>(ceil_div(blocks_, tier.blocks)));
  for (int child = below.first; child < below.end; ++child) {
    const int parent = below.end + (child - below.first) / children;
    above_[child] = parent;
    nics_below_[parent] += nics_below_[child];
    own_links()[parent].link.line_rate += links()[child].link.line_rate;
    own_links()[parent].cables += links()[child].cables;
  }
  thin(cluster);
}

/// Turns what hangs below each part of the last tier into its uplinks, thinned by the taper and by hashing.
void TieredNetwork::thin(const Cluster& cluster) {
  const Tier& tier = tiers_.back();
  const double efficiency = network_kind(cluster).efficiency;
  std::map<std::pair<Count, Count>, double> hashed_shares;
  for (int part = tier.first; part < tier.end; ++part) {
    Bundle& uplinks = own_links()[part];
    uplinks.cables = static_cast<Count>(std::ceil(static_cast<double>(uplinks.cables) / tier.taper));
    const auto [known, is_new] = hashed_shares.try_emplace({nics_below_[part], uplinks.cables}, 1);
    if (is_new && network_.routing == Routing::ecmp) {
      const double flows = static_cast<double>(nics_below_[part]) * network_.flows_per_nic;
      known->second = ecmp_efficiency(flows, static_cast<int>(uplinks.cables));
    }
    uplinks.link.line_rate /= tier.taper;
    uplinks.link.capacity = uplinks.link.line_rate * efficiency * known->second;
    uplinks.link.can_fill = tier.taper > 1 || known->second < 1 || tier.detour > 1;
  }
}

void TieredNetwork::degrade(const Cluster& cluster) {
  for (std::size_t index = 0; index < cluster.degraded.size(); ++index) {
    if (const DegradedPart& part = cluster.degraded[index]; part.leaf) {
      check_part_index(*part.leaf, leaves().size(), "leaves", fmt::format("cluster.degraded.{}.leaf", index));
      own_links()[*part.leaf].speed = part.speed;
    }
  }
}

void TieredNetwork::route(Access from, Access to, double weight, Route& loads) const {
  for (auto tier = tiers_.begin(); from != to; ++tier) {
    loads.push_back({links().links_of(from).out, weight * tier->detour});
    loads.push_back({links().links_of(to).in, weight * tier->detour});
    from = above_[from];
    to = above_[to];
  }
}

void TieredNetwork::all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const {
  NestedCuts{links(), above_}.all_to_all(endpoints, weight, loads);
}

std::vector<Cut> TieredNetwork::cuts(std::span<const Endpoint> endpoints) const {
  return NestedCuts{links(), above_}.cuts(endpoints);
}

Way TieredNetwork::longest_way(std::span<const int> nodes, bool changes_rail) const {
  const auto [first, last] = std::ranges::minmax(nodes);
  int climbed = 0;
  for (int from = access_of({first, 0}), to = access_of({last, 0}); from != to; from = above_[from], to = above_[to]) {
    ++climbed;
  }
  climbed = std::max(climbed, changes_rail && has_rails() ? 1 : 0);
  const int switches = climbed == 0 ? 1 : switches_over(climbed);
  return {switches, switch_latency_ * switches};
}

Bandwidth TieredNetwork::bisection(std::span<const Halves> halves) const {
  std::vector<Halves> offers(halves.begin(), halves.end());
  offers.resize(links().size() + 1);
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
