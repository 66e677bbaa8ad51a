#pragma once

#include "report/report.hpp"
#include "study/design/design.hpp"

namespace fabricsim {

/// The row's network and its layout: with these the job gives the row's figures.
KeyValues settings_of(const DesignRow& row, const Origins& origins);

/// "fat-tree, 4 x 400 Gb/s, 2 planes, leaves 3:1, SHARP"
std::string network_phrase(const Offer& offer);

Report design_report(const Scenario& scenario, const DesignStudy& study);

namespace chart {

/// Step time against cost, and the breakdown on each network.
std::vector<Chart> design_charts(const DesignStudy& study);

}  // namespace chart
}  // namespace fabricsim
