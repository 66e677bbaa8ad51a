#include <algorithm>

#include "commands/common/study_options.hpp"
#include "commands/serving/serving_studies.hpp"
#include "report/search/compare_report.hpp"
#include "report/search/study_charts.hpp"

namespace fabricsim {
namespace {

Report run_compare_command(Invocation& invocation) {
  const std::vector<std::string> sources = invocation.texts("JOB");
  if (sources.size() < 2) {
    throw InputError("compare needs at least two jobs; for one, use `plan`");
  }
  std::vector<Scenario> scenarios;
  std::vector<std::string> names;
  names.reserve(sources.size());
  for (const std::string& source : sources) {
    names.push_back(scenarios.emplace_back(invocation.scenario(source)).name);
  }
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (std::count(names.begin(), names.end(), names[index]) > 1) {
      scenarios[index].name = sources[index];
    }
  }
  if (scenarios.front().workload.serving) {
    return run_serving_compare(invocation, scenarios);
  }
  const std::vector<Contender> contenders = compare(scenarios, search_options(invocation), study_workers(invocation));
  Report report = compare_report(scenarios, contenders);
  if (invocation.has("--html")) {
    report.charts = chart::compare_charts(contenders);
  }
  return report;
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .summary = "Set clusters or quotes side by side, each with its best layout, days and cost",
      .example = "fabricsim compare workloads/quotes/h100-rented.yaml workloads/quotes/b200-bought.yaml",
      .options = with_search_options({{.name = "JOB", .help = "Two or more jobs", .required = true, .repeats = true}}),
      .run = run_compare_command};
}

}  // namespace fabricsim
