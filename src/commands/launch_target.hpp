#pragma once

#include <optional>

#include "commands/command.hpp"
#include "model/architecture.hpp"
#include "report/search/launch_flags.hpp"

namespace fabricsim {

/// What `--emit` names. Throws unless the scenario trains one transformer.
inline std::optional<LaunchTarget> launch_target(const Invocation& invocation, const Scenario& scenario) {
  if (!invocation.has("--emit")) {
    return std::nullopt;
  }
  const LaunchTarget target = invocation.parsed("--emit", parse_enum<LaunchTarget>);
  if (!scenario.workload.model) {
    throw InputError("--emit", "gives the settings of one training job, and this scenario has none; leave it out");
  }
  if (!architecture_of(*scenario.workload.model).has_sequences) {
    throw InputError("--emit", "gives the settings of a transformer, and this model takes images; leave it out");
  }
  return target;
}

}  // namespace fabricsim
