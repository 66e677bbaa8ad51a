#include "commands/commands.hpp"
#include "scenario/key_outline.hpp"
#include "web/workbench_commands.hpp"

namespace fabricsim {
namespace {

std::string kind_of_field(const KeyOutline& key) {
  if (key.kind == Slot::Kind::section) {
    return "section";
  }
  if (key.kind == Slot::Kind::list || key.kind == Slot::Kind::map) {
    return "yaml";
  }
  return key.kind == Slot::Kind::flag || key.kind == Slot::Kind::choice ? "choice" : "text";
}

/// A list or a map is one field, since the names inside it are the user's.
Json key_json(const KeyOutline& key, const Catalog& catalog) {
  Json json{{"path", key.path},       {"help", key.help},      {"kind", kind_of_field(key)},
            {"type", key.type},       {"range", key.range},    {"by_default", key.by_default},
            {"choices", key.choices}, {"inner", Json::array()}};
  if (key.kind == Slot::Kind::flag) {
    json["choices"] = std::vector<std::string>{"true", "false"};
  } else if (key.kind == Slot::Kind::section) {
    json["choices"] = key.catalog.empty() ? std::vector<std::string>() : catalog.names(key.catalog);
    for (const KeyOutline& inner : key.inner) {
      json["inner"].push_back(key_json(inner, catalog));
    }
  }
  return json;
}

Json command_json(const Command& command) {
  Json json{{"name", command.name}, {"summary", command.summary}, {"options", Json::array()}};
  for (const Option& option : command.options) {
    json["options"].push_back({{"name", option.name},
                               {"value", option.value},
                               {"help", option.help},
                               {"required", option.required},
                               {"repeats", option.repeats},
                               {"choices", option.choices},
                               {"attaches", option.attaches}});
  }
  return json;
}

Report run_describe_command(Invocation& invocation) {
  Report report;
  report.json["scenario"] = key_json(scenario_outline(), invocation.catalog());
  for (const Command& command : all_commands()) {
    report.json["commands"].push_back(command_json(command));
  }
  return report;
}

}  // namespace

Command describe_command() { return {.name = "describe", .run = run_describe_command}; }

}  // namespace fabricsim
