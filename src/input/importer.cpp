#include "input/importer.hpp"

#include <fmt/core.h>

#include <map>

#include "core/argument.hpp"
#include "core/format.hpp"
#include "core/limits.hpp"
#include "fabric/fabric.hpp"
#include "input/cluster/import_draft.hpp"
#include "input/cluster/nccl_topology.hpp"
#include "input/cluster/slurm_records.hpp"
#include "input/cluster/smi_survey.hpp"
#include "input/huggingface/model_config.hpp"
#include "input/plain_text.hpp"
#include "input/text_file.hpp"

namespace fabricsim {
namespace {

void import_model_config(ImportDraft& draft, std::string_view text, const std::string& file) {
  const Tree config = parse_yaml(text, file);
  if (!is_model_config(config)) {
    throw InputError({file}, "model_type",
                     "missing, so this JSON is not a model's config.json; take the one beside the weights");
  }
  const std::filesystem::path path = std::filesystem::absolute(file).lexically_normal();
  draft.set("model.name", path.stem() == "config" ? path.parent_path().filename().string() : path.stem().string());
  const ConfiguredModel model = model_from_config(draft.catalog(), config);
  draft.set("model", model.keys);
  if (!model.defaults.empty()) {
    draft.assume("", fmt::format("The config leaves these to its family's defaults: {}.", join(model.defaults, ", ")));
  }
}

/// In the order in which they are applied: a network needs to know its node.
enum class Subject { node, network, model };
constexpr auto names_of(Subject /*tag*/) { return std::array{"node", "network", "model"}; }

struct ForeignFormat {
  std::string_view name;
  Subject subject;
  bool (*matches)(std::string_view text);
  void (*add)(ImportDraft& draft, std::string_view text, const std::string& file);
};

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"Hugging Face config.json", Subject::model,
     [](std::string_view text) {
       return trimmed(text).starts_with('{') || text.find("\"model_type\"") != std::string_view::npos;
     },
     import_model_config},
    {"nvidia-smi topo -m", Subject::node, is_smi_matrix,
     [](ImportDraft& draft, std::string_view text, const std::string& file) {
       add_surveyed_node(draft, survey_of(parse_smi_matrix(text, file)));
     }},
    {"Slurm topology.conf", Subject::network, is_slurm_topology,
     [](ImportDraft& draft, std::string_view text, const std::string& file) {
       add_slurm_network(draft, parse_slurm_topology(text, file));
     }},
    {"NCCL topology XML", Subject::node, is_nccl_topology,
     [](ImportDraft& draft, std::string_view text, const std::string& file) {
       add_surveyed_node(draft, parse_nccl_topology(text, file));
     }},
});

struct ForeignFile {
  std::string path;
  std::string text;
  const ForeignFormat* format = nullptr;
};

/// What pasting from a terminal or a Markdown page adds. The lines keep their numbers.
std::string without_decoration(std::string_view text) {
  std::string plain;
  LineReader lines(text);
  while (const auto line = lines.next()) {
    plain.append(line->starts_with("```") ? "" : *line).append("\n");
  }
  return plain.find('\x1B') == std::string::npos ? plain : without_colour_codes(plain);
}

ForeignFile foreign_file(const std::string& path) {
  std::string text = without_decoration(read_text_file(path, limits::topology_file_bytes));
  std::vector<std::string> names;
  for (const ForeignFormat& format : foreign_formats) {
    if (format.matches(text)) {
      return {path, std::move(text), &format};
    }
    names.emplace_back(format.name);
  }
  if (text.find("busbw") != std::string::npos) {
    throw InputError({path}, "", "this is an nccl-tests log; use `fabricsim calibrate CLUSTER LOG`");
  }
  throw InputError({path}, "",
                   fmt::format("the file is {}; give one of: {}", trimmed(text).empty() ? "empty" : "of no known kind",
                               join(names, ", ")));
}

/// Throws unless the document would run, and says what it holds.
std::string checked_summary(const ImportDraft& draft) {
  const Scenario scenario = draft.scenario();
  std::vector<std::string> parts;
  try {
    if (scenario.cluster.node) {
      const Fabric fabric(scenario.cluster);
      parts.push_back(
          fmt::format("{} in {}", counted(fabric.rank_count(), "GPU"), counted(fabric.node_count(), "node")));
    }
    if (scenario.workload.model) {
      check_model(*scenario.workload.model);
      parts.push_back(fmt::format("a model of {} parameters", with_commas(parameter_count(*scenario.workload.model))));
    }
  } catch (const InputError& error) {
    throw locate(error, *scenario.origins);
  }
  return join(parts, ", and ");
}

std::string comment_list(std::string_view title, const std::vector<std::string>& items) {
  std::string text = items.empty() ? "" : yaml_comment(title);
  for (const std::string& item : items) {
    text += yaml_comment("- " + item, 2);
  }
  return text;
}

}  // namespace

Imported import_files(const Catalog& catalog, const std::vector<std::string>& files,
                      const std::vector<Setting>& settings) {
  std::map<Subject, ForeignFile> by_subject;
  for (const std::string& path : files) {
    ForeignFile file = foreign_file(path);
    const Subject subject = file.format->subject;
    if (const auto [first, is_new] = by_subject.try_emplace(subject, std::move(file)); !is_new) {
      throw InputError({path}, "",
                       fmt::format("this describes a {}, and so does {}; import one at a time", name_of(subject),
                                   first->second.path));
    }
  }
  ImportDraft draft(catalog, settings);
  std::vector<std::string> sources;
  for (const auto& [subject, file] : by_subject) {
    try {
      file.format->add(draft, file.text, file.path);
    } catch (const InputError& error) {
      throw InputError(error.location().file.empty() ? Location{file.path} : error.location(), error.key(),
                       error.problem());
    }
    sources.push_back(fmt::format("{} ({})", std::filesystem::path(file.path).filename().string(), file.format->name));
  }
  Imported imported{draft.document(), "", draft.assumptions(), draft.warnings()};
  imported.yaml = yaml_comment(fmt::format("From {}: {}.", join(sources, " and "), checked_summary(draft))) +
                  comment_list("Assumed (change any with " + argument("set") + "):", imported.assumptions) +
                  comment_list("Warnings:", imported.warnings) + yaml_text(imported.document);
  return imported;
}

}  // namespace fabricsim
