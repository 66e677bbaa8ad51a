#pragma once

#include "report/report.hpp"
#include "study/export/export_control.hpp"

namespace fabricsim {

Json export_json(const ExportStudy& study);
Json growth_json(const Growth& growth);

}  // namespace fabricsim
