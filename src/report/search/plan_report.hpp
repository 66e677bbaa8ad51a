#pragma once

#include "report/report.hpp"
#include "study/search/plan.hpp"

namespace fabricsim {

Report plan_report(const Scenario& scenario, const Plan& plan);

}  // namespace fabricsim
