#pragma once

#include "report/report.hpp"
#include "study/placement/hash_range.hpp"

namespace fabricsim {

void add_hash_range(Report& report, const HashRange& range);

}  // namespace fabricsim
