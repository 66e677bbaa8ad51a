#pragma once

#include <span>
#include <string>
#include <vector>

#include "fabric/fabric.hpp"

namespace fabricsim {

std::vector<Rank> every_rank(const Fabric& fabric);

/// Node after node. Blames `key` for a node that the cluster lacks.
std::vector<Rank> ranks_of_nodes(const Fabric& fabric, std::span<const int> nodes, const std::string& key);

/// The nodes in the order of the cluster's `placement`. Scattering deals whole NVLink domains at random within each
/// site, by the cluster's seed or else by `draw`.
std::vector<int> placed_nodes(const Fabric& fabric, int draw = 0);

/// The GPUs of a job that has the cluster to itself.
inline std::vector<Rank> placed_ranks(const Fabric& fabric, int draw = 0) {
  return ranks_of_nodes(fabric, placed_nodes(fabric, draw), "placement");
}

/// Those of the ranks whose nodes have no failed GPU.
std::vector<Rank> on_whole_nodes(const Fabric& fabric, std::vector<Rank> ranks);

/// The GPUs on which a search lays a job out.
inline std::vector<Rank> working_ranks(const Fabric& fabric) { return on_whole_nodes(fabric, placed_ranks(fabric)); }

}  // namespace fabricsim
