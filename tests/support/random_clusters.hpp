#pragma once

#include <random>
#include <string>
#include <vector>

#include "collective/collective.hpp"
#include "fabric/fabric.hpp"

namespace fabricsim {

/// A valid cluster of up to about 100 GPUs, for `cluster_from`: any interconnect and network, perhaps with mixed
/// groups, NVLink domains, sites, tapers, and slow or failed parts.
std::string random_cluster(std::mt19937& random);

/// The inside of a YAML flow mapping for `cluster.network`: any topology, with planes, tapers and hashing. `hardware`
/// is the rest of the cluster, of up to 12 nodes.
std::string random_network(std::mt19937& random, const std::string& hardware);

/// Any operation, and often an algorithm that may not serve it.
Collective random_collective(std::mt19937& random);

/// From 1 to `most` distinct ranks: a run, a stride, or a shuffle.
std::vector<Rank> random_ranks(std::mt19937& random, const Fabric& fabric, int most);

}  // namespace fabricsim
