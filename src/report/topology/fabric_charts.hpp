#pragma once

#include "report/chart.hpp"
#include "study/analysis/link_traffic.hpp"

namespace fabricsim::chart {

/// Each kind of node and the network, with links coloured by their kind and rate.
std::vector<Chart> topology_charts(const Fabric& fabric);

/// The node with the busiest link and the network, with links coloured by their load. None if nothing was sent.
std::vector<Chart> load_charts(const Fabric& fabric, const LinkTraffic& traffic);

}  // namespace fabricsim::chart
