#pragma once

#include "report/chart.hpp"
#include "study/analysis/breakdown.hpp"

namespace fabricsim::chart {

/// A part has the same colour on every page: compute is cool, communication warm, and waiting grey.
Series series_of(Part part);

Bar breakdown_bar(const Breakdown& breakdown, std::string label, std::string note);

}  // namespace fabricsim::chart
