#pragma once

#include "input/importing.hpp"

namespace fabricsim {

/// What `import` prints, read back.
struct ImportedJob {
  explicit ImportedJob(const std::string& text, const std::vector<std::string>& settings = {})
      : imported(imported_from({text}, settings)),
        scenario(scenario_from(imported.yaml)),
        model(scenario.workload.model.value_or(Model{})),
        training(scenario.workload.training),
        warnings(join(imported.warnings, " ")) {}

  Imported imported;
  Scenario scenario;
  Model model;
  Training training;
  std::string warnings;
};

}  // namespace fabricsim
