#pragma once

#include <functional>

#include "report/report.hpp"
#include "scenario/key_outline.hpp"

namespace fabricsim {

/// The names of the presets in a catalog's folder.
using PresetNames = std::function<std::vector<std::string>(const std::string& folder)>;

/// A JSON Schema (draft 7, which editors know best) of the keys in their usual spelling.
Json scenario_schema(const KeyOutline& scenario, const PresetNames& presets);

}  // namespace fabricsim
