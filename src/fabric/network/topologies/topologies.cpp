#include "fabric/network/topologies/topologies.hpp"

#include <algorithm>

namespace fabricsim {
namespace {

struct TopologyModel {
  NetworkTopology name;
  void (*fill)(Cluster& cluster);
  std::unique_ptr<Topology> (*make)(const Cluster& cluster, LinkId first_link);
};

constexpr std::array topology_models{
    TopologyModel{NetworkTopology::rail_optimized, fill_rail_optimized, make_fat_tree},
    TopologyModel{NetworkTopology::fat_tree, fill_fat_tree, make_fat_tree},
    TopologyModel{NetworkTopology::single_switch, fill_single_switch, make_single_switch},
    TopologyModel{NetworkTopology::dragonfly, fill_dragonfly, make_dragonfly},
};
static_assert(topology_models.size() == names_of(NetworkTopology{}).size());

const TopologyModel& model_of(const Network& network) {
  return *std::ranges::find(topology_models, network.topology, &TopologyModel::name);
}

}  // namespace

void fill_network(Cluster& cluster) {
  Network& network = cluster.network;
  const NetworkKind& kind = network_kind(cluster);
  const NetworkSwitchKind& chip = network_switch(cluster);
  if (network.sharp && !chip.sharp) {
    throw InputError("cluster.network.sharp",
                     fmt::format("{} switches of {:g} Gb/s cannot reduce; SHARP needs InfiniBand EDR or later",
                                 network.kind, chip.speed.value() * 8 / 1e9));
  }
  network.routing = network.routing.value_or(kind.routing);
  network.latency = network.latency.value_or(kind.latency);
  network.switch_ports = network.switch_ports.value_or(chip.ports);
  model_of(network).fill(cluster);
}

std::unique_ptr<Topology> make_topology(const Cluster& cluster, LinkId first_link) {
  return model_of(cluster.network).make(cluster, first_link);
}

Network without_bottlenecks(Network network) {
  network.oversubscription = 1;
  network.spine_oversubscription = 1;
  network.routing = Routing::adaptive;
  return network;
}

}  // namespace fabricsim
