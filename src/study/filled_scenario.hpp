#pragma once

#include "core/progress.hpp"
#include "scenario/scenario.hpp"

namespace fabricsim {

/// The scenario with the values that `simulate` gives to the keys left open. Throws where `simulate` would.
Scenario filled_scenario(Scenario scenario, const Progress& progress = {});

}  // namespace fabricsim
