#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fabric/link_catalog.hpp"

namespace fabricsim {

enum class NetworkTopology {
  rail_optimized,
  fat_tree,
  single_switch,
  dragonfly,
  rail_only,
  dragonfly_plus,
  torus,
  graph
};
constexpr auto names_of(NetworkTopology /*tag*/) {
  return std::array{"rail-optimized", "fat-tree",       "single-switch", "dragonfly",
                    "rail-only",      "dragonfly-plus", "torus",         "graph"};
}

/// Parallel cables of a graph. Each end is a NIC (`node3.nic0`) or, by any other name, a switch.
struct WrittenLink {
  std::string from;
  std::string to;
  std::optional<Bandwidth> speed;
  int count = 1;
  Seconds latency;
};

/// What joins the nodes, as the user describes it. Its keys explain each field.
struct Network {
  std::string kind = "infiniband";
  NetworkTopology topology = NetworkTopology::rail_optimized;
  int planes = 1;
  std::optional<int> ports_per_nic;
  std::optional<int> switch_ports;
  std::optional<int> spine_ports;
  std::optional<Bandwidth> uplink_speed;
  std::optional<int> nodes_per_leaf;
  std::optional<int> nodes_per_pod;
  std::optional<int> spines_per_pod;
  double oversubscription = 1;
  double spine_oversubscription = 1;
  double core_oversubscription = 1;
  std::vector<int> dimensions;
  std::vector<WrittenLink> links;
  std::optional<int> copper_nodes;
  std::optional<Routing> routing;
  int flows_per_nic = 8;
  std::optional<Seconds> latency;
  std::optional<double> efficiency;
  int threads = 1;
  bool sharp = false;
  bool gpudirect = true;
  bool pxn = true;
};

/// A network of the same kind that is nowhere slower, for lower bounds.
Network without_bottlenecks(Network network);

}  // namespace fabricsim
