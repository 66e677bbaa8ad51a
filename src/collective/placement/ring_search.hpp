#pragma once

#include <vector>

#include "fabric/node/node.hpp"

namespace fabricsim {

struct RingEdge {
  int from = 0;
  int to = 0;
  double share = 1;  ///< of the bytes; the edges into one GPU add up to 1
};

/// The edges of as many rings through all the GPUs as their links can carry at once. Where no ring lies on the links,
/// one ring that leaves them as seldom as the search can find. Needs at least two GPUs.
std::vector<RingEdge> find_rings(const NvlinkMatrix& links);

}  // namespace fabricsim
