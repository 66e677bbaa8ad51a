#pragma once

#include <optional>
#include <vector>

#include "collective/traffic.hpp"

namespace fabricsim {

using LoadVectorId = std::int32_t;

/// Links, and the load vectors that flows may have on them. No vector names a link twice.
struct FlowNetwork {
  std::vector<Bandwidth> capacities;
  std::vector<std::vector<LinkLoad>> loads;
};

struct Flow {
  LoadVectorId loads = 0;
  Bandwidth lone_rate;  ///< with the network to itself
};

/// Infinite for a flow that neither a link nor a limit holds back.
Flow flow_of(const FlowNetwork& network, LoadVectorId loads, std::optional<Bandwidth> limit);

/// The same vectors on fewer links, numbered anew: without each link that another is always at least as full as.
/// Any set of flows gets the same rates from it.
FlowNetwork deciding_links(const FlowNetwork& network);

}  // namespace fabricsim
