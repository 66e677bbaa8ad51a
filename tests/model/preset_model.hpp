#pragma once

#include <string>

#include "support/scenarios.hpp"

namespace fabricsim {

/// A preset by its name, or a model in YAML's flow style.
inline Model preset_model(const std::string& name) {
  return scenario_from("{cluster: {node: dgx-h100}, model: " + name + "}").workload.model.value_or(Model{});
}

}  // namespace fabricsim
