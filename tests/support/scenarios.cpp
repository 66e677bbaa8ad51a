#include "support/scenarios.hpp"

#include "scenario/bind.hpp"
#include "scenario/keys/gpu_keys.hpp"

namespace fabricsim {

const Catalog& test_catalog() {
  static const Catalog catalog;
  return catalog;
}

Scenario scenario_from(const std::string& yaml, const std::vector<std::string>& settings) {
  std::vector<Setting> parsed;
  parsed.reserve(settings.size());
  for (const std::string& setting : settings) {
    parsed.push_back(parse_setting(setting));
  }
  return read_scenario(test_catalog(), parse_yaml(yaml, "job.yaml"), parsed);
}

Gpu gpu_named(const std::string& name) {
  Gpu gpu;
  read_preset(test_catalog(), key("gpu", gpu, "").presets(gpu_catalog), name);
  return gpu;
}

}  // namespace fabricsim
