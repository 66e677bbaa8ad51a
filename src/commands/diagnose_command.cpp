#include "commands/common/study_options.hpp"
#include "core/limits.hpp"
#include "report/diagnose/diagnose_report.hpp"

namespace fabricsim {
namespace {

/// The job with `settings`, and the time that the option gives.
MeasuredStep measured_step(const Invocation& invocation, const std::string& option,
                           const std::vector<Setting>& settings) {
  return {[&invocation, settings](const KeyChanges& changes) {
            std::vector<Setting> all = settings;
            for (const auto& [key, value] : changes) {
              all.push_back({key, value});
            }
            return read_scenario(invocation.catalog(), invocation.text("JOB"), all);
          },
          invocation.parsed(option, parse_quantity<Seconds>)};
}

std::optional<MeasuredStep> second_step(const Invocation& invocation, const Scenario& scenario) {
  const bool differs = invocation.has("--also-nodes") || invocation.has("--also-set");
  if (differs != invocation.has("--also-step-time")) {
    throw InputError("--also-step-time",
                     "goes with --also-nodes or --also-set, which say how that run differed; give both");
  }
  if (!differs) {
    return std::nullopt;
  }
  std::vector<Setting> settings = invocation.settings();
  if (invocation.has("--also-nodes")) {
    settings.push_back(
        {"cluster.nodes", std::to_string(count_option(invocation, "--also-nodes", limits::gpus, 1)), "--also-nodes"});
    if (scenario.workload.training.parallel.data) {
      settings.push_back({"training.parallel.data", "null", "--also-nodes"});
    }
  }
  for (const std::string& text : invocation.texts("--also-set")) {
    settings.push_back(parse_setting(text, "--also-set"));
  }
  return measured_step(invocation, "--also-step-time", settings);
}

Report run_diagnose(Invocation& invocation) {
  const Scenario scenario = invocation.scenario(invocation.text("JOB"));
  const Diagnosis diagnosis = diagnose(measured_step(invocation, "--step-time", invocation.settings()),
                                       second_step(invocation, scenario), study_workers(invocation));
  Report report = diagnose_report(scenario, diagnosis);
  if (invocation.has("--html")) {
    report.charts = chart::diagnose_charts(diagnosis);
  }
  return report;
}

}  // namespace

Command diagnose_command() {
  return {
      .name = "diagnose",
      .summary = "Why is my run slower than predicted?",
      .example = "fabricsim diagnose llama-3-70b --step-time 19s",
      .options =
          {job_option(),
           {.name = "--step-time", .value = "TIME", .help = "The job's measured step, such as 19s", .required = true},
           {.name = "--also-nodes", .value = "N", .help = "The nodes of a second run, which narrows the list"},
           {.name = "--also-step-time", .value = "TIME", .help = "That run's step"},
           {.name = "--also-set",
            .value = "KEY=VALUE",
            .help = "What else differed in it, such as training.global_batch=512",
            .repeats = true},
           set_option(),
           threads_option(),
           csv_option(),
           html_option()},
      .run = run_diagnose};
}

}  // namespace fabricsim
