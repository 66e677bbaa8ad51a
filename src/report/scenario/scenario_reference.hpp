#pragma once

#include <string>

#include "scenario/key_outline.hpp"

namespace fabricsim {

/// docs/scenario.md
std::string scenario_reference(const KeyOutline& scenario);

}  // namespace fabricsim
