// One switch for each plane, which never blocks, however many ports it would need.
#include <algorithm>

#include "core/format.hpp"
#include "fabric/network/topologies/tiers/tiered_network.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

class SingleSwitch : public TieredNetwork {
 public:
  SingleSwitch(const Cluster& cluster, LinkId first_link)
      : TieredNetwork(cluster, first_link, {"leaf", "leaves", "spines"}), nodes_(cluster.nodes) {
    degraded_switches(cluster, SwitchLevel::spine, 0);
    degrade_leaves(cluster);
  }

  void add_parts(Inventory& parts) const override {
    add_nic_cables(parts);
    for (int leaf = 0; leaf < leaves().end; ++leaf) {
      parts.add(SwitchLot{SwitchLevel::leaf, std::max<Count>(layout().switch_ports, ports_needed()), layout().nic_speed,
                          1, layout().ports_taken(nic_ports_of(leaf), 0)});
    }
  }

  std::vector<std::string> cautions() const override {
    if (ports_needed() <= layout().switch_ports || nodes_ == 1) {
      return {};
    }
    return {
        fmt::format("No such network can be built: the one switch needs {} ports, and has {}. It is simulated as "
                    "if it had them; use a fat-tree, or raise cluster.network.switch_ports.",
                    with_commas(ports_needed()), layout().switch_ports)};
  }

 private:
  int switches_over(int /*climbed*/) const override { return 1; }
  Count ports_needed() const { return ceil_div(nic_ports_of(0), layout().ports); }

  int nodes_ = 1;
};

}  // namespace

void fill_single_switch(Cluster& cluster) {
  Network& network = cluster.network;
  if (network.oversubscription != 1 || network.spine_oversubscription != 1) {
    throw InputError("cluster.network.topology",
                     "a single switch has no uplinks to oversubscribe; use fat-tree or rail-optimized");
  }
  if (network.nodes_per_leaf.value_or(cluster.nodes) < cluster.nodes) {
    throw InputError("cluster.network.nodes_per_leaf", "a single switch holds every node; leave it out");
  }
  network.nodes_per_leaf = network.nodes_per_leaf.value_or(cluster.nodes);
  fill_leaves(cluster, 1);
}

std::unique_ptr<Topology> make_single_switch(const Cluster& cluster, LinkId first_link) {
  return std::make_unique<SingleSwitch>(cluster, first_link);
}

}  // namespace fabricsim
