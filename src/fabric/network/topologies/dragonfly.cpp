// Dragonfly (Kim, Dally, Scott and Abts, 2008). Each router of a group is linked to every other, and each group to
// every other. A balanced router gives a quarter of its ports to NICs, half to its group and a quarter to other groups.
//
//     leaf - leaf  =======  leaf - leaf
//        \   /                 \   /
//         leaf    =========     leaf
#include <algorithm>
#include <cmath>
#include <map>

#include "core/format.hpp"
#include "fabric/network/topologies/tiers/tiered_network.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

class Dragonfly : public TieredNetwork {
 public:
  Dragonfly(const Cluster& cluster, LinkId first_link)
      : TieredNetwork(cluster, first_link, {"leaf", "leaves", "other leaves", "links between the leaves"}) {
    const double ports = layout().switch_ports * (layout().nic_speed / layout().uplink_speed);
    const int in_block = layout().leaves() / layout().planes();
    group_blocks_ =
        std::min(given_pod_blocks().value_or(std::max(static_cast<int>(ports / 2) / in_block, 1)), blocks());
    add_groups(group_blocks_);
    degraded_switches(cluster, SwitchLevel::spine, 0);
    degrade_leaves(cluster);
  }

  void add_parts(Inventory& parts) const override {
    add_nic_cables(parts);
    const bool is_copper = group_blocks_ * *network().nodes_per_leaf <= copper_nodes();
    for (const auto& [index, group] : groups()) {
      parts.add(SwitchLot{SwitchLevel::leaf, layout().switch_ports, layout().nic_speed, group.routers, group.ports});
      parts.add(CableLot{"within a group", layout().uplink_speed, is_copper, true, group.cables});
    }
    add_global_cables(parts);
  }

  std::vector<std::string> cautions() const override {
    std::vector<std::string> found = TieredNetwork::cautions();
    const std::map<int, Group> all = groups();
    if (const Group first = all.empty() ? Group{} : all.begin()->second;
        has_uplinks() && first.ports > static_cast<double>(first.routers * layout().switch_ports) + 1e-9) {
      found.push_back(fmt::format(
          "No such network can be built: each of a group's {} needs {:g} ports, and has {}. It is simulated as if it "
          "had them; lower cluster.network.nodes_per_pod or nodes_per_leaf.",
          counted(first.routers, "router"), std::ceil(first.ports / static_cast<double>(first.routers)),
          layout().switch_ports));
    }
    check_groups(found);
    return found;
  }

 private:
  struct Group {
    Count routers = 0;
    Count cables = 0;  ///< between them
    double ports = 0;  ///< that all of them use
  };

  int switches_over(int climbed) const override { return 2 * climbed; }

  /// A byte may take two hops in a group, so a router gives it twice the ports of its uplinks, and one for each other.
  std::map<int, Group> groups() const {
    std::map<int, Group> found;
    for (int leaf = 0; leaf < leaves().end; ++leaf) {
      if (nic_ports_of(leaf) > 0) {
        Group& group = found[holder_of(leaves(), leaf)];
        ++group.routers;
        group.cables += links()[leaf].cables;
        group.ports += layout().ports_taken(nic_ports_of(leaf), 0);
      }
    }
    for (auto& [index, group] : found) {
      const Count pairs = group.routers * (group.routers - 1) / 2;
      group.cables = pairs == 0 ? 0 : pairs * std::max<Count>(group.cables / pairs, 1);
      group.ports +=
          layout().ports_taken(0, 2 * group.cables + (tiers().size() > 1 ? links()[leaves().end + index].cables : 0));
    }
    return found;
  }

  int group_blocks_ = 1;
};

}  // namespace

void fill_dragonfly(Cluster& cluster) { fill_leaves(cluster, 0.25); }

std::unique_ptr<Topology> make_dragonfly(const Cluster& cluster, LinkId first_link) {
  return std::make_unique<Dragonfly>(cluster, first_link);
}

}  // namespace fabricsim
