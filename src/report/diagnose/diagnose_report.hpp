#pragma once

#include "report/report.hpp"
#include "study/diagnose/diagnose.hpp"

namespace fabricsim {

Report diagnose_report(const Scenario& scenario, const Diagnosis& diagnosis);

namespace chart {

std::vector<Chart> diagnose_charts(const Diagnosis& diagnosis);

}  // namespace chart
}  // namespace fabricsim
