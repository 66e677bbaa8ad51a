#include "fabric/network/topologies/tiers/leaf_layout.hpp"

#include <algorithm>
#include <cmath>

#include "core/format.hpp"
#include "core/limits.hpp"

namespace fabricsim {

LeafLayout::LeafLayout(const Cluster& cluster)
    : nics(most_nics(cluster)), switch_ports(*cluster.network.switch_ports), nic_speed(fastest_nic(cluster)) {
  const Network& network = cluster.network;
  ports = network.ports_per_nic.value_or(std::max(network.planes / nics, 1));
  port_planes = network.planes > 1 ? ports : 1;
  rail_planes = network.planes / port_planes;
  if (network.planes % port_planes != 0 || nics % rail_planes != 0) {
    throw InputError("cluster.network.planes",
                     fmt::format("a node's {} of {} cannot be spread evenly over {}; use {}", counted(nics, "NIC"),
                                 counted(ports, "port"), counted(network.planes, "plane"), nics * ports));
  }
  if (ports > 1 && Count{nics} * ports * cluster.nodes > limits::nics) {
    throw InputError(network.ports_per_nic ? "cluster.network.ports_per_nic" : "cluster.network.planes",
                     fmt::format("makes {} ports; the limit is {}", with_commas(Count{nics} * ports * cluster.nodes),
                                 with_commas(limits::nics)));
  }
  rail_planes = network.topology == NetworkTopology::rail_only ? nics : rail_planes;
  rails = network.topology == NetworkTopology::rail_optimized ? nics : rail_planes;
  uplink_speed = network.uplink_speed.value_or(nic_speed / ports);
  if (constexpr double widest = 64; uplink_speed > nic_speed * widest || uplink_speed * widest < nic_speed / ports) {
    throw InputError("cluster.network.uplink_speed",
                     fmt::format("must be within {:g} times the speed of a NIC's port, which is {}", widest,
                                 human(nic_speed / ports)));
  }
}

int LeafLayout::nodes_on(double share) const {
  return std::max(static_cast<int>(switch_ports * ports * share) / ports_of_node(), 1);
}

Count LeafLayout::uplinks_for(Count nic_ports, double taper) const {
  return std::llround(std::ceil(static_cast<double>(nic_ports) * (nic_speed / ports / uplink_speed) / taper - 1e-9));
}

double LeafLayout::ports_taken(Count nic_ports, Count uplinks) const {
  return static_cast<double>(nic_ports) / ports + static_cast<double>(uplinks) * (uplink_speed / nic_speed);
}

int LeafLayout::most_nodes(double taper) const {
  const auto fits = [&](int nodes) {
    const Count nic_ports = Count{nodes} * ports_of_node();
    return ports_taken(nic_ports, uplinks_for(nic_ports, taper)) <= switch_ports + 1e-9;
  };
  int nodes = nodes_on(taper / (taper + 1) + 1e-9);
  while (nodes > 0 && !fits(nodes)) {
    --nodes;
  }
  return nodes;
}

void fill_leaves(Cluster& cluster, double share) {
  Network& network = cluster.network;
  network.nodes_per_leaf = network.nodes_per_leaf.value_or(LeafLayout(cluster).nodes_on(share));
  if (network.nodes_per_pod.value_or(0) % *network.nodes_per_leaf != 0) {
    throw InputError("cluster.network.nodes_per_pod",
                     fmt::format("must be a multiple of nodes_per_leaf, which is {}", *network.nodes_per_leaf));
  }
}

}  // namespace fabricsim
