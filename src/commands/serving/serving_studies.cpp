#include "commands/serving/serving_studies.hpp"

#include "commands/common/emit_option.hpp"
#include "commands/common/study_options.hpp"
#include "report/serving/search/serving_study_reports.hpp"

namespace fabricsim {

ServingKeys fixed_serving_keys(const Invocation& invocation) {
  if (invocation.has("--batch-tolerance")) {
    throw InputError("--batch-tolerance", "is for a job that trains; leave it out");
  }
  return invocation.parsed("--fix", [&](const std::string& /*last*/) {
    ServingKeys fixed;
    for (const std::string& name : fixed_names(invocation, "serving.")) {
      if (name == "parallel") {
        fixed.insert({ServingKey::tensor, ServingKey::pipeline, ServingKey::expert, ServingKey::attention_data});
      } else {
        fixed.insert(parse_enum<ServingKey>(name));
      }
    }
    return fixed;
  });
}

Report run_serving_plan(const Invocation& invocation, const Scenario& scenario, std::size_t top) {
  const LaunchTarget* const emit = launch_target(invocation, scenario);
  const ServingPlan planned =
      plan_serving(scenario, {.fixed = fixed_serving_keys(invocation), .top = top, .with_frontier = true},
                   study_workers(invocation));
  Report report = plan_report(scenario, planned);
  if (emit != nullptr && !planned.rows.empty()) {
    add_launch_settings(report, emit->serving(planned.rows.front().server->deployment()));
  }
  if (invocation.has("--html")) {
    report.charts = chart::plan_charts(planned);
  }
  return report;
}

Report run_serving_size(const Invocation& invocation, const Scenario& scenario, int most_gpus) {
  for (const char* option : {"--deadline", "--budget"}) {
    if (invocation.has(option)) {
      throw InputError(option, "is for a job that trains; one that serves is sized for serving.rate, so leave it out");
    }
  }
  const ServingSizing sizing =
      size_serving(scenario, fixed_serving_keys(invocation), most_gpus, study_workers(invocation));
  Report report = size_report(scenario, sizing);
  if (invocation.has("--html")) {
    report.charts = chart::size_charts(sizing);
  }
  return report;
}

Report run_serving_compare(const Invocation& invocation, const std::vector<Scenario>& scenarios) {
  const std::vector<ServingContender> contenders =
      compare_serving(scenarios, {.fixed = fixed_serving_keys(invocation), .with_frontier = invocation.has("--html")},
                      study_workers(invocation));
  Report report = compare_report(scenarios, contenders);
  if (invocation.has("--html")) {
    report.charts = chart::compare_charts(contenders);
  }
  return report;
}

}  // namespace fabricsim
