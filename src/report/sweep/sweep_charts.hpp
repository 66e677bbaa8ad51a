#pragma once

#include "report/chart.hpp"
#include "report/sweep/sweep_report.hpp"

namespace fabricsim::chart {

/// Throughput and step time against the key with the most values; with a second key, a heat map and a line for each of
/// its values. Over any further keys, the fastest row that fits stands for the rest.
std::vector<Chart> sweep_charts(const SweepResult& sweep);

}  // namespace fabricsim::chart
