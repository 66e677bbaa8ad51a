#pragma once

#include "commands/command.hpp"
#include "study/serving/search/replica_shapes.hpp"

// The studies' commands, for jobs that serve.
namespace fabricsim {

/// From `--fix`. Throws for a key or an option that only training has.
ServingKeys fixed_serving_keys(const Invocation& invocation);

Report run_serving_plan(const Invocation& invocation, const Scenario& scenario, std::size_t top);
Report run_serving_size(const Invocation& invocation, const Scenario& scenario, int most_gpus);
Report run_serving_compare(const Invocation& invocation, const std::vector<Scenario>& scenarios);

}  // namespace fabricsim
