#pragma once

#include "report/chart.hpp"
#include "study/analysis/link_traffic.hpp"
#include "study/simulate.hpp"

namespace fabricsim::chart {

/// The breakdown, the timelines, memory against capacity, and the load on the links.
std::vector<Chart> simulate_charts(const Fabric& fabric, const Simulation& simulation, const LinkTraffic& traffic);

}  // namespace fabricsim::chart
