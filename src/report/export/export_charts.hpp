#pragma once

#include "report/chart.hpp"
#include "study/export/export_control.hpp"

namespace fabricsim::chart {

/// Slowdown against each kind of cap, before and after planning anew, and every row's breakdown.
std::vector<Chart> export_charts(const ExportStudy& study);

}  // namespace fabricsim::chart
