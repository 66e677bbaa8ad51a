#pragma once

#include "report/report.hpp"
#include "study/design/design.hpp"

namespace fabricsim {

/// "fat-tree, 4 x 400 Gb/s, 2 planes, leaves 3:1, SHARP"
std::string network_phrase(const Offer& offer);

Report design_report(const Scenario& scenario, const DesignStudy& study);
Report design_report(const Scenario& scenario, const ServingDesign& study);

namespace chart {

/// Step time or output against cost, and the breakdown on each network.
std::vector<Chart> design_charts(const DesignStudy& study);
std::vector<Chart> design_charts(const ServingDesign& study);

}  // namespace chart
}  // namespace fabricsim
