#pragma once

#include "report/report.hpp"
#include "study/search/size.hpp"

namespace fabricsim {

Report size_report(const Scenario& scenario, const Sizing& sizing);

}  // namespace fabricsim
