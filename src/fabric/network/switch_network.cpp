#include "fabric/network/switch_network.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "fabric/network/ecmp.hpp"

namespace fabricsim {
namespace {

/// Turns what hangs below each of `bundles` into its uplinks, thinned by `taper` and by hashing.
void thin(std::vector<Uplinks>& bundles, double taper, const Cluster& cluster, bool is_hashed) {
  std::map<std::pair<Count, Count>, double> efficiencies;
  for (Uplinks& uplinks : bundles) {
    uplinks.cables = static_cast<Count>(std::ceil(static_cast<double>(uplinks.cables) / taper));
    const auto [known, is_new] = efficiencies.try_emplace({uplinks.nics, uplinks.cables}, 1);
    if (is_new && is_hashed) {
      const double flows = static_cast<double>(uplinks.nics) * cluster.network.flows_per_nic;
      known->second = ecmp_efficiency(flows, static_cast<int>(uplinks.cables));
    }
    uplinks.link.line_rate /= taper;
    uplinks.link.capacity = uplinks.link.line_rate * network_kind(cluster).efficiency * known->second;
    uplinks.link.can_fill = taper > 1 || known->second < 1;
  }
}

}  // namespace

SwitchNetwork::SwitchNetwork(const Cluster& cluster)
    : nodes_per_leaf_(*cluster.network.nodes_per_leaf),
      is_dragonfly_(cluster.network.topology == NetworkTopology::dragonfly) {
  add_leaves(cluster);
  add_pods(cluster);
}

void SwitchNetwork::add_leaves(const Cluster& cluster) {
  const std::vector<NodeGroup> groups = node_groups(cluster);
  if (cluster.network.topology == NetworkTopology::rail_optimized) {
    for (const NodeGroup& group : groups) {
      rails_ = std::max(rails_, *group.node.nics);
    }
  }
  leaves_.assign(ceil_div(cluster.nodes, nodes_per_leaf_) * rails_, {.link = {.kind = LinkKind::leaf_uplinks}});
  int node = 0;
  for (const NodeGroup& group : groups) {
    for (const int end = node + group.nodes; node < end; ++node) {
      for (int nic = 0; nic < *group.node.nics; ++nic) {
        Uplinks& leaf = leaves_[leaf_of(node, nic)];
        leaf.link.line_rate += *group.node.nic_speed;
        leaf.cables = ++leaf.nics;
      }
    }
  }
  thin(leaves_, cluster.network.oversubscription, cluster, cluster.network.routing == Routing::ecmp);
}

void SwitchNetwork::add_pods(const Cluster& cluster) {
  const Network& network = cluster.network;
  const int ports = *network.switch_ports;
  const auto leaf_count = static_cast<int>(leaves_.size());
  // A spine at the top gives all its ports to leaves, and one below the top half.
  levels_ = leaf_count > 1 ? 2 : 1;
  for (Count reach = ports; reach < leaf_count; reach *= ports / 2) {
    ++levels_;
  }
  leaves_per_pod_ = levels_ > 2 || is_dragonfly_ ? std::max(ports / 2 / rails_, 1) * rails_ : leaf_count;
  if (network.nodes_per_pod) {
    leaves_per_pod_ = *network.nodes_per_pod / nodes_per_leaf_ * rails_;
  }
  if (leaves_per_pod_ >= leaf_count) {
    levels_ = std::min(levels_, 2);
    return;
  }
  levels_ = std::max(levels_, 3);
  const LinkKind kind = is_dragonfly_ ? LinkKind::global_links : LinkKind::spine_uplinks;
  pods_.assign(ceil_div(leaf_count, leaves_per_pod_), {.link = {.kind = kind}});
  for (int leaf = 0; leaf < leaf_count; ++leaf) {
    Uplinks& pod = pods_[pod_of_leaf(leaf)];
    pod.link.line_rate += leaves_[leaf].link.line_rate;
    pod.nics += leaves_[leaf].nics;
    pod.cables += leaves_[leaf].cables;
  }
  thin(pods_, network.spine_oversubscription, cluster, network.routing == Routing::ecmp);
  if (is_dragonfly_) {
    // Only the links straight to the other group are minimal; the rest of the traffic takes two global hops.
    detour_ = 2 - 1.0 / static_cast<double>(pods_.size() - 1);
    for (Uplinks& pod : pods_) {
      pod.link.can_fill = pod.link.can_fill || detour_ > 1;
    }
  }
}

int SwitchNetwork::switches_between(int leaf, int other) const {
  if (leaf == other) {
    return 1;
  }
  const bool same_pod = pod_of_leaf(leaf) == pod_of_leaf(other);
  if (is_dragonfly_) {
    return same_pod ? 2 : 4;
  }
  return same_pod ? 3 : 2 * levels_ - 1;
}

}  // namespace fabricsim
