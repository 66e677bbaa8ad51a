#pragma once

#include "report/report.hpp"
#include "study/degraded/slow_parts.hpp"

namespace fabricsim {

/// To the answer, the first facts, and `slow_parts`.
void add_slow_parts(Report& report, const SlowPartsCost& cost);

}  // namespace fabricsim
