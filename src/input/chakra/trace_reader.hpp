#pragma once

#include "scenario/scenario.hpp"

namespace fabricsim {

/// Fills the `trace` of each workload that has `chakra`, from the files `PREFIX.0.et`, `PREFIX.1.et` and so on.
void read_traces(Scenario& scenario);

}  // namespace fabricsim
