#pragma once

#include "report/report.hpp"
#include "study/analysis/sensitivity.hpp"

namespace fabricsim {

/// To the report of `simulate`.
void add_sensitivity(Report& report, const std::vector<Improvement>& improvements);

}  // namespace fabricsim
