#pragma once

#include "report/report.hpp"
#include "study/simulate.hpp"

namespace fabricsim {

Report simulate_report(const Scenario& scenario, const Simulation& simulation);

}  // namespace fabricsim
