#pragma once

#include <span>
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

  friend auto operator<=>(const Flow&, const Flow&) = default;
};

/// Infinite for a flow that neither a link nor a limit holds back.
Flow flow_of(const FlowNetwork& network, LoadVectorId loads, std::optional<Bandwidth> limit);

/// The max-min fair rate of each of the flows, when just those are running.
std::vector<Bandwidth> fair_rates(const FlowNetwork& network, std::span<const Flow> flows);

}  // namespace fabricsim
