// One switch of any size, which never blocks.
#include "fabric/network/topologies/tiered_network.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {
namespace {

class SingleSwitch : public TieredNetwork {
 public:
  SingleSwitch(const Cluster& cluster, LinkId first_link)
      : TieredNetwork(cluster, first_link, 1, {"leaf", "leaves", "spines"}) {}

  void add_parts(Inventory& parts) const override { parts.switches_of(SwitchLevel::leaf) += 1; }

 private:
  int switches_over(int /*climbed*/) const override { return 1; }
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
  fill_leaves(network, cluster.nodes);
}

std::unique_ptr<Topology> make_single_switch(const Cluster& cluster, LinkId first_link) {
  return std::make_unique<SingleSwitch>(cluster, first_link);
}

}  // namespace fabricsim
