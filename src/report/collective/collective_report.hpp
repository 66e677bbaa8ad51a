#pragma once

#include "report/report.hpp"
#include "study/collective/collective_study.hpp"

namespace fabricsim {

/// The table that nccl-tests would print, with what limits each size.
Report collective_report(const Fabric& fabric, const Collective& collective, const CollectiveRun& run);

}  // namespace fabricsim
