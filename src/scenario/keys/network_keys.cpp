#include "core/limits.hpp"
#include "scenario/bind.hpp"
#include "scenario/keys/cluster_keys.hpp"

namespace fabricsim {

Keys keys_of(WrittenLink& link) {
  return {
      key("from", link.from, "A NIC, as `node3.nic0`, or by any other name a switch.").required(),
      key("to", link.to, "Its other end. Every link carries both ways.").required(),
      key("speed", link.speed, "The line rate of each cable, in one direction.")
          .between(slowest_link, fastest_link)
          .by_default("the NIC's"),
      key("count", link.count, "Parallel cables.").between(1, 65536),
      key("latency", link.latency, "What the cable adds to the latency of the switches.").between(0, longest_latency),
  };
}

Keys wiring_keys_of(Network& network) {
  constexpr double steepest_taper = 1e4;
  constexpr double most_ports = 65536;
  return {
      key("planes", network.planes, "Separate fabrics, over which a node's NICs or their ports are spread.")
          .between(1, 1024),
      key("ports_per_nic", network.ports_per_nic, "Ports that share a NIC's speed, each on a leaf of its own.")
          .between(1, limits::nic_ports)
          .by_default("1, or as many as the planes need"),
      key("switch_ports", network.switch_ports, "Ports of a switch, at the NICs' speed.")
          .between(4, most_ports)
          .by_default("those of the NICs' generation"),
      key("spine_ports", network.spine_ports, "The same for the switches above the leaves.")
          .between(4, most_ports)
          .by_default("switch_ports"),
      key("uplink_speed", network.uplink_speed, "The line rate of each cable between switches, in one direction.")
          .between(slowest_link, fastest_link)
          .by_default("that of a NIC's port"),
      key("nodes_per_leaf", network.nodes_per_leaf, "Nodes under one leaf switch.")
          .between(1, limits::gpus)
          .by_default("as many as half of the switch's ports take; in a dragonfly a quarter"),
      key("nodes_per_pod", network.nodes_per_pod, "Nodes under one set of spines, or in one group of a dragonfly.")
          .between(1, limits::gpus)
          .by_default("as the switch's ports allow"),
      key("spines_per_pod", network.spines_per_pod, "Spine switches of a pod, in each plane.")
          .between(1, most_ports)
          .by_default("the fewest that hold its cables"),
      key("oversubscription", network.oversubscription, "A leaf's rate toward its NICs over that of its uplinks.")
          .between(1, steepest_taper)
          .notable(),
      key("spine_oversubscription", network.spine_oversubscription, "The same for the uplinks of a pod or group.")
          .between(1, steepest_taper),
      key("core_oversubscription", network.core_oversubscription, "The same for the third level of a tree of four.")
          .between(1, steepest_taper),
      key("dimensions", network.dimensions, "The two or three sizes of a torus, in nodes; by default near to a cube.")
          .between(1, limits::gpus),
      key("links", network.links, "The cables of a graph."),
      key("copper_nodes", network.copper_nodes, "Nodes that stand near enough to be joined by copper, not by fibre.")
          .between(1, limits::gpus)
          .by_default("as many as hold cluster.links.copper_gpus"),
  };
}

}  // namespace fabricsim
