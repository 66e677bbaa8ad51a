#include "commands/command.hpp"

#include "core/argument.hpp"
#include "input/gpu_reader.hpp"

namespace fabricsim {

std::string Arguments::text(const std::string& option) const {
  const std::vector<std::string> given = texts(option);
  return given.empty() ? "" : given.back();
}

std::vector<std::string> Arguments::texts(const std::string& option) const {
  return has(option) ? values.at(option) : std::vector<std::string>{};
}

Invocation::Invocation(Arguments arguments, const Context& context)
    : Arguments(std::move(arguments)), context_(context) {}

void Invocation::warn(const std::string& text) const { context_.log(Severity::warning, with_options_named(text)); }

std::vector<Setting> Invocation::settings() const {
  std::vector<Setting> parsed;
  for (const std::string& setting : texts("--set")) {
    parsed.push_back(parse_setting(setting));
  }
  return parsed;
}

Scenario Invocation::scenario(const std::string& source, const std::vector<Setting>& changes) {
  Scenario read = read_scenario(catalog(), source, changes);
  changes_.try_emplace(source, changes);
  origins_ = read.origins;
  scenarios_.try_emplace(source, read);
  return read;
}

Gpu Invocation::gpu(const std::string& source, const std::vector<Setting>& changes) {
  return gpus_.emplace_back(source, read_gpu(catalog(), source, changes)).second;
}

Cluster Invocation::cluster(const std::string& source) {
  Cluster read = read_scenario(catalog(), source, {}).cluster;
  for (const NodeGroup& group : node_groups(read)) {
    gpus_.emplace_back(source, group.node.gpu);
  }
  return read;
}

std::vector<std::pair<std::string, Gpu>> Invocation::gpus() const {
  std::vector<std::pair<std::string, Gpu>> all = gpus_;
  for (const auto& [source, scenario] : scenarios_) {
    for (const NodeGroup& group : node_groups(scenario.cluster)) {
      all.emplace_back("", group.node.gpu);
    }
  }
  return all;
}

InputError Invocation::located(const InputError& error) const {
  // An option is no key of the scenario.
  const InputError placed = origins_ && !error.key().starts_with("--") ? locate(error, *origins_) : error;
  return {{with_options_named(placed.location().file), placed.location().line},
          with_options_named(placed.key()),
          with_options_named(placed.problem())};
}

std::string with_options_named(std::string text) { return with_arguments_spelt(std::move(text), "--"); }

Option set_option() {
  return {.name = "--set", .value = "KEY=VALUE", .help = "Change a key, such as cluster.nodes=8", .repeats = true};
}

Option csv_option() { return {.name = "--csv", .help = "Print the table as CSV, in base units"}; }

Option html_option() {
  return {.name = "--html", .value = "FILE", .help = "Also write a page with charts, in one file", .attaches = true};
}

}  // namespace fabricsim
