#include <fmt/core.h>

#include "commands/command.hpp"
#include "commands/common/sources.hpp"
#include "scenario/keys/cluster_keys.hpp"
#include "scenario/keys/gpu_keys.hpp"
#include "scenario/keys/serving_keys.hpp"
#include "scenario/keys/training_keys.hpp"

namespace fabricsim {
namespace {

enum class PresetKind { jobs, clusters, nodes, gpus, models, frameworks, links, libraries, engines };
constexpr auto names_of(PresetKind /*tag*/) {
  return std::array{"jobs", "clusters", "nodes", "gpus", "models", "frameworks", "links", "libraries", "engines"};
}
constexpr std::array preset_folders{job_catalog,       cluster_catalog, node_catalog,    gpu_catalog,   model_catalog,
                                    framework_catalog, link_catalog,    library_catalog, engine_catalog};

/// The first sentence of the comment that opens the file.
std::string preset_description(const std::filesystem::path& file) {
  const std::string text = opening_comment(file) + " ";
  return std::string(trimmed(text.substr(0, text.find(". "))));
}

Report run_presets_command(Invocation& invocation) {
  const Catalog& catalog = invocation.catalog();
  const bool is_one_kind = invocation.has("KIND");
  const std::vector<PresetKind> kinds =
      is_one_kind ? std::vector{invocation.parsed("KIND", parse_enum<PresetKind>)} : all_values<PresetKind>();
  Report report{.title = "Presets in " + catalog.root().string(), .json = {{"results", Json::array()}}};
  Facts facts;
  for (const PresetKind kind : kinds) {
    const std::string_view folder = preset_folders.at(static_cast<std::size_t>(kind));
    const std::vector<std::string> names = catalog.names(folder);
    for (const std::string& name : names) {
      const std::filesystem::path file = catalog.find(folder, name);
      const std::string description = preset_description(file);
      report.json["results"].push_back(
          {{"kind", name_of(kind)}, {"name", name}, {"description", description}, {"file", file.string()}});
      if (is_one_kind) {
        facts.lines.emplace_back(name, description);
      }
    }
    if (!is_one_kind) {
      facts.lines.emplace_back(name_of(kind), join(names, ", "));
    }
  }
  report.blocks.emplace_back(facts);
  if (!is_one_kind) {
    report.blocks.emplace_back(Paragraph{"Name a kind for a line on each, as in 'fabricsim presets nodes'."});
  }
  return report;
}

}  // namespace

Command presets_command() {
  return {.name = "presets",
          .summary = "List the example jobs, clusters, nodes, GPUs, models, frameworks and engines",
          .example = "fabricsim presets nodes",
          .options = {{.name = "KIND", .help = join(all_names<PresetKind>(), ", "), .choices = all_names<PresetKind>()},
                      csv_option()},
          .run = run_presets_command};
}

}  // namespace fabricsim
