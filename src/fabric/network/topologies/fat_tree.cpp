// A fat tree, of as many levels as the switches' ports demand. A leaf gives half of its ports to NICs: all those of a
// few nodes (fat-tree), or the same NIC of many (rail-optimized).
//
//          spines                      spines
//       leaf     leaf              leaf      leaf
//       0  1     0  1              0  0      1  1       the NICs of two nodes
#include <algorithm>

#include "fabric/network/topologies/tiered_network.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

class FatTree : public TieredNetwork {
 public:
  FatTree(const Cluster& cluster, LinkId first_link)
      : TieredNetwork(cluster, first_link,
                      cluster.network.topology == NetworkTopology::fat_tree ? 1 : most_nics(cluster),
                      {"leaf", "leaves", "spines", "spine switches", LinkKind::leaf_uplinks, 1,
                       cluster.network.oversubscription}),
        ports_(*network().switch_ports),
        levels_(leaves().size() > 1 ? 2 : 1) {
    // A spine at the top gives all its ports to leaves, and one below the top half.
    for (Count reach = ports_; reach < leaves().size(); reach *= ports_ / 2) {
      ++levels_;
    }
    int pod_blocks = levels_ > 2 ? std::max(ports_ / 2 / rails(), 1) : blocks();
    if (network().nodes_per_pod) {
      pod_blocks = *network().nodes_per_pod / *network().nodes_per_leaf;
    }
    add_tier(cluster, {"pod", "pods", "core", "core switches", LinkKind::spine_uplinks, pod_blocks,
                       network().spine_oversubscription});
    levels_ = tiers().size() > 1 ? std::max(levels_, 3) : std::min(levels_, 2);
  }

  void add_parts(Inventory& parts) const override {
    const Tier* pods = tiers().size() > 1 ? &tiers()[1] : nullptr;
    std::vector<Count> pod_ports(pods != nullptr ? pods->size() : 1);
    for (int leaf = 0; leaf < leaves().end; ++leaf) {
      parts.switches_of(SwitchLevel::leaf) += ceil_div(nics_below(leaf) + links()[leaf].cables, ports_);
      parts.switch_cables += links()[leaf].cables;
      pod_ports[pods != nullptr ? above(leaf) - pods->first : 0] += links()[leaf].cables;
    }
    Count to_core = 0;
    for (int pod = 0; pod < std::ssize(pod_ports); ++pod) {
      const Count uplinks = pods != nullptr ? links()[pods->first + pod].cables : 0;
      parts.switches_of(SwitchLevel::spine) += ceil_div(pod_ports[pod] + uplinks, ports_);
      to_core += uplinks;
    }
    for (int level = 3; level <= levels_; ++level) {
      parts.switches_of(SwitchLevel::core) += ceil_div(level < levels_ ? 2 * to_core : to_core, ports_);
      parts.switch_cables += to_core;
    }
  }

  std::string description() const override {
    return levels_ == 1 ? "" : fmt::format(" in {} levels{}", levels_, TieredNetwork::description());
  }

 private:
  int switches_over(int climbed) const override { return climbed == 1 ? 3 : 2 * levels_ - 1; }

  int ports_ = 0;
  int levels_ = 1;
};

}  // namespace

void fill_rail_optimized(Cluster& cluster) { fill_leaves(cluster.network, *cluster.network.switch_ports / 2); }

void fill_fat_tree(Cluster& cluster) {
  fill_leaves(cluster.network, *cluster.network.switch_ports / 2 / most_nics(cluster));
}

std::unique_ptr<Topology> make_fat_tree(const Cluster& cluster, LinkId first_link) {
  return std::make_unique<FatTree>(cluster, first_link);
}

}  // namespace fabricsim
