#pragma once

#include <string>
#include <utility>
#include <vector>

#include "fabric/cluster.hpp"

namespace fabricsim {

/// Dotted keys of a scenario, each with the text of its value.
using KeyValues = std::vector<std::pair<std::string, std::string>>;

/// What each node brings to the network.
struct NicChoice {
  int nics = 1;
  Bandwidth speed;
  bool sharp = false;

  auto operator<=>(const NicChoice&) const = default;
};

/// One network that the job's nodes could get.
struct NetworkDesign {
  NicChoice nic;
  NetworkTopology topology = NetworkTopology::rail_optimized;
  int planes = 1;
  int leaf_taper = 1;
  int spine_taper = 1;
  int core_taper = 1;
};

/// What to choose among. A list that is empty stands for the usual choices.
struct DesignChoices {
  std::vector<NetworkTopology> topologies;
  std::vector<int> nics;
  std::vector<Bandwidth> speeds;
};

/// Every combination, whether it can be built or not; of each taper the mildest first. docs/design.md lists the values.
std::vector<NetworkDesign> network_designs(const Cluster& cluster, DesignChoices choices);

/// The cluster with this network, and the settings that make the same of it. The kind of network and its routing stay.
/// Throws an InputError if the keys disagree.
std::pair<Cluster, KeyValues> with_network(Cluster cluster, const NetworkDesign& design);

}  // namespace fabricsim
