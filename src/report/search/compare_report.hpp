#pragma once

#include "report/report.hpp"
#include "study/search/compare.hpp"

namespace fabricsim {

/// One contender for each scenario.
Report compare_report(const std::vector<Scenario>& scenarios, const std::vector<Contender>& contenders);

}  // namespace fabricsim
