#include "commands/common/correction_notices.hpp"

#include "report/calibration/calibration_report.hpp"

namespace fabricsim {

void add_correction_notices(Report& report, const Invocation& invocation) {
  // A measured step takes the place of the correction.
  if (!invocation.has("JOB") || invocation.has("--step-time")) {
    return;
  }
  std::vector<Block> notices;
  const auto add = [&](const WrittenWorkload& workload, const std::string& name) {
    if (workload.correction) {
      const std::string notice = (name.empty() ? "" : name + ": ") + correction_notice(*workload.correction);
      notices.emplace_back(Paragraph{notice});
      report.json["corrections"].push_back(notice);
    }
  };
  for (const auto& [source, scenario] : invocation.scenarios()) {
    add(scenario.workload, invocation.scenarios().size() > 1 ? source : "");
    for (std::size_t index = 0; index < scenario.jobs.size(); ++index) {
      add(scenario.jobs[index].workload, "jobs." + std::to_string(index));
    }
  }
  report.blocks.insert(report.blocks.begin(), notices.begin(), notices.end());
}

}  // namespace fabricsim
