#include "commands/common/emit_option.hpp"
#include "commands/common/study_options.hpp"
#include "commands/serving/serving_studies.hpp"
#include "report/search/plan_report.hpp"
#include "report/search/study_charts.hpp"

namespace fabricsim {
namespace {

Report run_plan_command(Invocation& invocation) {
  constexpr Count most_rows = 1000;
  constexpr Count usual_rows = 5;
  const Count top = count_option(invocation, "--top", most_rows, usual_rows);
  const Scenario scenario = invocation.scenario(invocation.text("JOB"));
  if (scenario.workload.serving) {
    return run_serving_plan(invocation, scenario, top);
  }
  const LaunchTarget* emit = launch_target(invocation, scenario);
  const Plan planned = plan(scenario, search_options(invocation), top, study_workers(invocation));
  Report report = plan_report(scenario, planned);
  if (emit != nullptr && !planned.rows.empty()) {
    add_launch(report, *emit, invocation, scenario, planned.rows.front());
  }
  if (invocation.has("--html")) {
    report.charts = chart::plan_charts(planned);
  }
  return report;
}

}  // namespace

Command plan_command() {
  return {
      .name = "plan",
      .summary = "Find the fastest parallel layouts that fit in memory, or those that serve most within the limits",
      .example = "fabricsim plan llama-3-70b --emit megatron",
      .options = with_search_options({job_option(),
                                      {.name = "--top", .value = "N", .help = "How many layouts to list; by default 5"},
                                      emit_option("the best one's")}),
      .run = run_plan_command};
}

}  // namespace fabricsim
