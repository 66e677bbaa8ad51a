#pragma once

#include "report/chart.hpp"
#include "study/export/export_control.hpp"

namespace fabricsim::chart {

/// Every row's slowdown, which the answer is about; slowdown against each kind of cap; and every row's breakdown.
std::vector<Chart> export_charts(const ExportStudy& study);

}  // namespace fabricsim::chart
