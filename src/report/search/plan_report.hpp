#pragma once

#include <optional>

#include "report/report.hpp"
#include "report/search/launch_flags.hpp"
#include "study/search/plan.hpp"

namespace fabricsim {

Report plan_report(const Scenario& scenario, const Plan& plan, std::optional<LaunchTarget> emit = std::nullopt);

}  // namespace fabricsim
