#pragma once

#include "report/report.hpp"
#include "study/export/export_control.hpp"

// What the parts of the report on export controls share.
namespace fabricsim {

enum class JobKind { training, serving };
constexpr auto names_of(JobKind /*tag*/) { return std::array{"training", "serving"}; }

/// The kinds of job that the study has.
std::vector<JobKind> kinds_of(const ExportStudy& study);
/// Null where the job does not run.
const Slowdown* slowdown_in(const RestrictedJobs& row, JobKind kind);

/// "+3.1 to +12.9%"
std::string span_phrase(const Range<double>& ratios);
/// "+3.8% (+3.1 to +12.9%)"
std::string slowdown_phrase(const Slowdown& slowdown);
/// The GPUs that make up for it, beyond the cluster's own, if the work grows with them.
Count gpus_at_same_rate(const Slowdown& slowdown, const Cluster& baseline);
/// ", over PCIe" where a capped job leaves its NVLink unused.
std::string way_phrase(const Restriction& restriction, PeerWay way);

std::string export_answer(const ExportStudy& study);

}  // namespace fabricsim
