#pragma once

#include "report/report.hpp"
#include "study/export/export_control.hpp"

namespace fabricsim {

/// `bounds` are those of the designs, if there are any.
Report export_report(const ExportJobs& jobs, const ExportStudy& study, const std::optional<Growth>& bounds);

/// Adds `export_controlled` and `export_status` to a record.
void add_export_json(Json& record, const std::vector<ExportClass>& classes);

/// Adds how each rule classes one GPU, with the rules' sources.
void add_export_classes(Report& report, const std::vector<ExportRule>& rules, const std::vector<ExportClass>& classes);

}  // namespace fabricsim
