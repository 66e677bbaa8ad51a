#pragma once

#include "report/chart.hpp"
#include "study/search/compare.hpp"
#include "study/search/plan.hpp"
#include "study/search/size.hpp"

namespace fabricsim::chart {

/// The layouts' breakdowns side by side.
std::vector<Chart> plan_charts(const Plan& plan);

/// Each contender's time, cost and breakdown.
std::vector<Chart> compare_charts(const std::vector<Contender>& contenders);

/// Time against cost, and the breakdown at each size.
std::vector<Chart> size_charts(const Sizing& sizing);

}  // namespace fabricsim::chart
