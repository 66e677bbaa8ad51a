#include <algorithm>

#include "core/text.hpp"
#include "input/scenario_writer.hpp"
#include "input/yaml/tree_editing.hpp"
#include "web/workbench_commands.hpp"

namespace fabricsim {
namespace {

/// A mapping is listed too `with_mappings`, before the keys inside it.
void list_values(Json& values, const Tree& mapping, const std::string& prefix, bool with_mappings) {
  for (const Tree& entry : mapping.children) {
    std::string key = prefix + lower_case(entry.name);
    std::ranges::replace(key, '-', '_');
    if (entry.kind != Tree::Kind::mapping || with_mappings) {
      values[key] = entry.kind == Tree::Kind::scalar ? entry.text : flow_text(entry);
    }
    if (entry.kind == Tree::Kind::mapping) {
      list_values(values, entry, key + ".", with_mappings);
    }
  }
}

/// A section's value is its preset's name.
Json effective_values(Scenario scenario) {
  Json values = Json::object();
  for (const auto& [key, origin] : *scenario.origins) {
    if (!origin.preset.empty()) {
      values[key] = origin.preset;
    }
  }
  scenario.cluster = with_defaults(scenario.cluster);
  list_values(values, written_out(std::move(scenario)).document, "", false);
  return values;
}

Report run_values_command(Invocation& invocation) {
  const std::string file = invocation.text("FILE");
  Report report{.json = {{"written", Json::object()}, {"effective", nullptr}}};
  list_values(report.json["written"], *invocation.catalog().document(file), "", true);
  try {
    report.json["effective"] = effective_values(invocation.scenario(file));
  } catch (const InputError& error) {
    report.json["problem"] = error.what();  // the form still shows what is written
  }
  return report;
}

}  // namespace

Command values_command() {
  return {.name = "values", .options = {{.name = "FILE", .required = true}}, .run = run_values_command};
}

}  // namespace fabricsim
