#include "fabric/network/topologies/tiers/tiered_network.hpp"

#include <algorithm>
#include <cmath>

#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {

TieredNetwork::TieredNetwork(const Cluster& cluster, LinkId first_link, Tier leaves)
    : Topology(first_link),
      network_(cluster.network),
      layout_(cluster),
      switch_latency_(network_switch(cluster).latency),
      efficiency_(network_efficiency(cluster)),
      nodes_(cluster.nodes),
      blocks_(static_cast<int>(ceil_div(cluster.nodes, *network_.nodes_per_leaf))),
      copper_nodes_(copper_nodes_of(cluster)),
      nic_ports_(static_cast<std::size_t>(blocks_) * layout_.leaves()) {
  leaves.taper = network_.oversubscription;
  open_tier(leaves, std::ssize(nic_ports_));
  int node = 0;
  for (const NodeGroup& group : node_groups(cluster)) {
    const Bandwidth port_speed = *group.node.nic_speed / layout_.ports;
    const int ports = *group.node.nics * layout_.ports;
    nic_cables_.push_back({port_speed, Count{group.nodes} * ports});
    for (const int end = node + group.nodes; node < end; ++node) {
      for (int port = 0; port < ports; ++port) {
        const int leaf = leaf_of(TieredNetwork::access_of({node, port / layout_.ports}), port % layout_.ports);
        own_links()[leaf].link.line_rate += port_speed;
        ++nic_ports_[leaf];
      }
    }
  }
  thin();
  for (int leaf = 0; leaf < links().size(); ++leaf) {
    own_links()[leaf].cables = has_uplinks() ? layout_.uplinks_for(nic_ports_[leaf], leaves.taper) : 0;
  }
}

void TieredNetwork::open_tier(Tier tier, Count parts) {
  tier.first = links().size();
  for (Count part = 0; part < parts; ++part) {
    tier.end = own_links().add({.link = {.kind = tier.kind}}) + 1;
  }
  above_.resize(tier.end, no_bundle);
  tiers_.push_back(tier);
}

void TieredNetwork::add_tier(const Tier& tier) {
  if (tier.blocks >= blocks_) {
    return;
  }
  const Tier below = tiers_.back();
  const int in_row = tiers_.size() == 1 ? layout_.leaves() : layout_.planes();
  open_tier(tier, ceil_div(blocks_, tier.blocks) * layout_.planes());
  for (int child = below.first; child < below.end; ++child) {
    const auto row = static_cast<int>((child - below.first) / in_row * below.blocks / tier.blocks);
    above_[child] = below.end + row * layout_.planes() + holder_of(below, child);
    own_links()[above_[child]].link.line_rate += links()[child].link.line_rate;
    own_links()[above_[child]].cables += links()[child].cables;
  }
  thin();
}

void TieredNetwork::add_groups(Count blocks_in_group) {
  const auto others = static_cast<double>(std::max<Count>(ceil_div(blocks_, blocks_in_group) - 1, 1));
  // Only the links straight to the other group are minimal; the rest of the traffic takes two global hops.
  // Of a group's links, only those to the far half cross the bisection.
  add_tier({"group", "groups", "other groups", "global links", LinkKind::global_links, blocks_in_group,
            network_.spine_oversubscription, 2 - 1 / others, std::ceil((others + 1) / 2) / others});
}

/// Turns what hangs below each part of the last tier into its uplinks.
void TieredNetwork::thin() {
  const Tier& tier = tiers_.back();
  for (int part = tier.first; part < tier.end; ++part) {
    Bundle& uplinks = own_links()[part];
    uplinks.cables = std::llround(std::ceil(static_cast<double>(uplinks.cables) / tier.taper - 1e-9));
    uplinks.link.line_rate /= tier.taper;
    uplinks.link.capacity = uplinks.link.line_rate * efficiency_;
    uplinks.link.can_fill = tier.taper > 1 || tier.detour > 1 || network_.routing == Routing::ecmp;
  }
}

void TieredNetwork::degrade_leaves(const Cluster& cluster) {
  for (const auto& [leaf, speed] : degraded_switches(cluster, SwitchLevel::leaf, leaves().size())) {
    own_links()[leaf].speed *= speed;
  }
  // The ports that are left take the traffic of those that have failed.
  if (layout_.ports > 1 && std::ranges::any_of(links().all(), [](const Bundle& one) { return one.speed <= 0; })) {
    for (int bundle = 0; bundle < links().size(); ++bundle) {
      own_links()[bundle].link.can_fill = true;
    }
  }
}

std::optional<int> TieredNetwork::given_pod_blocks() const {
  return network_.nodes_per_pod ? std::optional(*network_.nodes_per_pod / *network_.nodes_per_leaf) : std::nullopt;
}

int TieredNetwork::holder_of(const Tier& tier, int bundle) const {
  if (above_[bundle] != no_bundle) {
    return above_[bundle] - tier.end;
  }
  return tier.first == 0 ? layout_.plane_of(bundle) : (bundle - tier.first) % layout_.planes();
}

}  // namespace fabricsim
