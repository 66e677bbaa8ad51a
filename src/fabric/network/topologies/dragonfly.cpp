// Dragonfly (Kim, Dally, Scott and Abts, 2008). Each router of a group is linked to every other, and each group to
// every other. A balanced router gives a quarter of its ports to NICs, half to its group and a quarter to other groups.
//
//     leaf - leaf  =======  leaf - leaf
//        \   /                 \   /
//         leaf    =========     leaf
#include <algorithm>
#include <cmath>

#include "fabric/network/topologies/tiered_network.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

class Dragonfly : public TieredNetwork {
 public:
  Dragonfly(const Cluster& cluster, LinkId first_link)
      : TieredNetwork(cluster, first_link, 1,
                      {"leaf", "leaves", "other leaves", "links between the leaves", LinkKind::leaf_uplinks, 1,
                       cluster.network.oversubscription}) {
    const int routers =
        network().nodes_per_pod ? *network().nodes_per_pod / *network().nodes_per_leaf : *network().switch_ports / 2;
    const auto groups = static_cast<double>(ceil_div(blocks(), routers));
    // Only the links straight to the other group are minimal; the rest of the traffic takes two global hops.
    // Of a group's links, only those to the far half cross the bisection.
    add_tier(cluster, {"group", "groups", "other groups", "global links", LinkKind::global_links, routers,
                       network().spine_oversubscription, 2 - 1 / std::max(groups - 1, 1.0),
                       std::ceil(groups / 2) / std::max(groups - 1, 1.0)});
  }

  /// A cable inside a group takes two of the ports that its routers give to each other, and so does a global one.
  void add_parts(Inventory& parts) const override {
    Count global_ports = 0;
    for (int bundle = 0; bundle < links().size(); ++bundle) {
      const bool is_router = bundle < leaves().end;
      parts.switches_of(SwitchLevel::leaf) += is_router && nics_below(bundle) > 0 ? 1 : 0;
      (is_router ? parts.switch_cables : global_ports) += links()[bundle].cables;
    }
    parts.switch_cables += global_ports / 2;
  }

 private:
  int switches_over(int climbed) const override { return 2 * climbed; }
};

}  // namespace

void fill_dragonfly(Cluster& cluster) {
  fill_leaves(cluster.network, *cluster.network.switch_ports / 2 / (2 * most_nics(cluster)));
}

std::unique_ptr<Topology> make_dragonfly(const Cluster& cluster, LinkId first_link) {
  return std::make_unique<Dragonfly>(cluster, first_link);
}

}  // namespace fabricsim
