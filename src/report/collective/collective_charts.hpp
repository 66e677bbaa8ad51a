#pragma once

#include "report/chart.hpp"
#include "study/collective/collective_study.hpp"

namespace fabricsim::chart {

/// Bus bandwidth and time against size, for every algorithm, with the run's own results marked. `ranks` and
/// `collective` are what the run was given.
std::vector<Chart> collective_charts(const Fabric& fabric, const std::vector<Rank>& ranks, const Collective& collective,
                                     const CollectiveRun& run);

}  // namespace fabricsim::chart
