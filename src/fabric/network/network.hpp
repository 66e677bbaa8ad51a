#pragma once

#include <optional>
#include <string>

#include "fabric/link_catalog.hpp"

namespace fabricsim {

enum class NetworkTopology { rail_optimized, fat_tree, single_switch, dragonfly };
constexpr auto names_of(NetworkTopology /*tag*/) {
  return std::array{"rail-optimized", "fat-tree", "single-switch", "dragonfly"};
}

/// What joins the nodes, as the user describes it. cluster_keys.cpp explains each field.
struct Network {
  std::string kind = "infiniband";
  NetworkTopology topology = NetworkTopology::rail_optimized;
  std::optional<int> switch_ports;
  std::optional<int> nodes_per_leaf;
  std::optional<int> nodes_per_pod;
  double oversubscription = 1;
  double spine_oversubscription = 1;
  std::optional<Routing> routing;
  int flows_per_nic = 8;
  std::optional<Seconds> latency;
  bool sharp = false;
  bool gpudirect = true;
  bool pxn = true;
};

/// A network of the same kind that is nowhere slower, for lower bounds.
Network without_bottlenecks(Network network);

}  // namespace fabricsim
