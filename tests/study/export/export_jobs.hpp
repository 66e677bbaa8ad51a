#pragma once

#include "scenario/bind.hpp"
#include "study/export/export_control.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {

inline std::vector<ExportRule> us_rules() {
  RuleFile file;
  read_preset(test_catalog(), key("", file, "").presets(rule_catalog), "us");
  check_rules(file.rules);
  return file.rules;
}

inline Scenario capped_job(const std::vector<std::string>& settings = {}) {
  return scenario_from(R"(
cluster: {node: dgx-a100, nodes: 2, gpus_per_node: 4}
model: {layers: 6, hidden: 4096, heads: 8, vocab: 32000}
training: {sequence: 4096, global_batch: 24, micro_batch: 2, parallel: {tensor: 4}}
)",
                       settings);
}

inline ExportStudy study_of(const Scenario& training, const std::vector<Restriction>& restrictions,
                            std::vector<ExportRule> rules = us_rules()) {
  return export_control({training}, restrictions, std::move(rules), {}, Workers(2));
}

}  // namespace fabricsim
