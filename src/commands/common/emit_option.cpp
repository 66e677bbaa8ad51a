#include "commands/common/emit_option.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/launch/torchtitan/flavors.hpp"
#include "model/architecture.hpp"

namespace fabricsim {
namespace {

constexpr auto launch_targets = std::to_array<LaunchTarget>({
    {.name = "megatron", .training = megatron_settings},
    {.name = "torchtitan", .training = torchtitan_toml},
    {.name = "torchtitan-python", .training = torchtitan_python},
    {.name = "deepspeed", .training = deepspeed_json},
    {.name = "vllm", .serving = vllm_settings},
    {.name = "sglang", .serving = sglang_settings},
});

std::vector<std::string> launch_target_names() {
  std::vector<std::string> names;
  names.reserve(launch_targets.size());
  for (const LaunchTarget& target : launch_targets) {
    names.emplace_back(target.name);
  }
  return names;
}

}  // namespace

Option emit_option(std::string_view whose) {
  return {.name = "--emit",
          .value = "TOOL",
          .help = fmt::format("Add {} settings for one of: {}", whose, join(launch_target_names(), ", ")),
          .choices = launch_target_names()};
}

const LaunchTarget* launch_target(const Invocation& invocation, const Scenario& scenario) {
  if (!invocation.has("--emit")) {
    return nullptr;
  }
  const std::string name(trimmed(invocation.text("--emit")));
  const auto* const target =
      std::ranges::find_if(launch_targets, [&](const LaunchTarget& one) { return same_name(one.name, name); });
  if (target == launch_targets.end()) {
    throw InputError("--emit", in_quotes(name) + " is not known; " + suggestion(name, launch_target_names()));
  }
  if (const bool serves = scenario.workload.serving.has_value(); serves != (target->serving != nullptr)) {
    throw InputError("--emit", fmt::format("{} {}", target->name,
                                           serves ? "trains, and this job serves; use vllm or sglang"
                                                  : "serves, and this job has no `serving`; add it, or use megatron"));
  }
  if (!scenario.workload.model) {
    throw InputError("--emit", "gives the settings of one training job, and this scenario has none; leave it out");
  }
  if (!architecture_of(*scenario.workload.model).has_sequences) {
    throw InputError("--emit", "gives the settings of a transformer, and this model takes images; leave it out");
  }
  return target;
}

void add_launch(Report& report, const LaunchTarget& target, const Invocation& invocation, const Scenario& scenario,
                const JobResult& job) {
  TrainingLaunch training(scenario, job);
  if (target.name.starts_with("torchtitan")) {
    training.flavor = launch::flavor_of(invocation.catalog(), training.model);
  }
  add_launch_settings(report, target.training(training));
}

}  // namespace fabricsim
