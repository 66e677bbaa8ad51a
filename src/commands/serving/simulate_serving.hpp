#pragma once

#include "commands/command.hpp"

namespace fabricsim {

/// `simulate`, for a scenario that has `serving`.
Report simulate_serving(const Invocation& invocation, const Scenario& scenario);

}  // namespace fabricsim
