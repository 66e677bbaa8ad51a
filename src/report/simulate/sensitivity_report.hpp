#pragma once

#include "report/report.hpp"
#include "study/analysis/sensitivity.hpp"
#include "study/serving/serving_sensitivity.hpp"

namespace fabricsim {

/// To the report of `simulate`.
void add_sensitivity(Report& report, const std::vector<Improvement>& improvements);
void add_sensitivity(Report& report, std::vector<ServingImprovement> improvements);

}  // namespace fabricsim
