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
#include "input/launch/import_job.hpp"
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

/// In the order in which they are applied: a network needs to know its node, and a job all three.
enum class Subject { node, network, model, job };
constexpr auto names_of(Subject /*tag*/) { return std::array{"node", "network", "model", "job"}; }

struct ForeignFormat {
  std::string_view name;
  Subject subject;
  bool (*matches)(std::string_view text);
  void (*add)(ImportDraft& draft, std::string_view text, const std::string& file);
  Count most_bytes = limits::topology_file_bytes;
};

template <launch::LaunchedJob (*read)(std::string_view, const std::string&)>
void import_launch(ImportDraft& draft, std::string_view text, const std::string& file) {
  launch::add_launched_job(draft, read(text, file), file);
}

/// A file that people bring to `import` and that it does not read, known by a piece of its text.
struct MistakenFormat {
  std::string_view mark;
  std::string_view advice;
};

constexpr auto mistaken_formats = std::to_array<MistakenFormat>({
    {"\"traceEvents\"",
     "this is a profiler's trace, which has times and no settings; import the job's launch script or log, or replay a "
     "Chakra trace with the key `chakra`"},
    {"\"ctrl_deps\"",
     "this is a PyTorch execution trace; convert it with Chakra's tools, and name the result in the key `chakra`"},
    {"Trainer.Config",
     "this is a Python config of torchtitan, which only a run can read; import its TOML, or write the job as YAML"},
});

/// The first that matches is taken.
constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"Megatron-LM log", Subject::job, launch::is_megatron_log, import_launch<launch::read_megatron_log>,
     limits::log_bytes},
    {"Megatron-LM launch script", Subject::job, launch::is_megatron_script, import_launch<launch::read_megatron_script>,
     limits::launch_file_bytes},
    {"torchtitan TOML", Subject::job, launch::is_torchtitan_toml, import_launch<launch::read_torchtitan_toml>,
     limits::launch_file_bytes},
    {"DeepSpeed JSON", Subject::job, launch::is_deepspeed_json, import_launch<launch::read_deepspeed_json>,
     limits::launch_file_bytes},
    {"NeMo YAML", Subject::job, launch::is_nemo_yaml, import_launch<launch::read_nemo_yaml>, limits::launch_file_bytes},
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
  std::string text = without_decoration(read_text_file(path, limits::log_bytes));
  for (const MistakenFormat& format : mistaken_formats) {
    if (text.find(format.mark) != std::string::npos && !launch::is_megatron_log(text)) {
      throw InputError({path}, "", std::string(format.advice));
    }
  }
  std::vector<std::string> names;
  for (const ForeignFormat& format : foreign_formats) {
    if (format.matches(text)) {
      if (std::ssize(text) > format.most_bytes + 1) {
        throw InputError({path}, "",
                         fmt::format("the file is larger than {}, the limit for its kind ({}); check the path",
                                     human(Bytes(static_cast<double>(format.most_bytes))), format.name));
      }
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
std::string checked_summary(const ImportDraft& draft, bool has_job) {
  const Scenario scenario = draft.scenario();
  std::vector<std::string> parts;
  std::string layout;
  int gpus = 0;
  try {
    if (scenario.cluster.node) {
      const Fabric fabric(scenario.cluster);
      gpus = fabric.rank_count();
      parts.push_back(
          fmt::format("{} in {}", counted(fabric.rank_count(), "GPU"), counted(fabric.node_count(), "node")));
    }
    if (scenario.workload.model) {
      check_model(*scenario.workload.model);
      parts.push_back(fmt::format("a model of {} parameters", with_commas(parameter_count(*scenario.workload.model))));
    }
    if (scenario.workload.model && has_job && gpus > 0) {
      layout = ", run as " + describe(layout_of(*scenario.workload.model, scenario.workload.training, gpus));
    }
  } catch (const InputError& error) {
    throw locate(error, *scenario.origins);
  }
  return join(parts, ", and ") + layout;
}

std::string comment_list(std::string_view title, const std::vector<std::string>& items) {
  std::string text = items.empty() ? "" : yaml_comment(title);
  for (const std::string& item : items) {
    text += yaml_comment("- " + item, 2);
  }
  return text;
}

std::string measured_comment(std::optional<Seconds> step) {
  return step ? yaml_comment(
                    fmt::format("The log's median step took {}. To explain it: fabricsim diagnose FILE {} {:.6g}s",
                                human(*step), argument("step-time"), step->value()))
              : "";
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
  Imported imported{draft.document(), "", draft.assumptions(), draft.warnings(), draft.unmodelled, draft.step_time};
  imported.yaml = yaml_comment(fmt::format("From {}: {}.", join(sources, " and "),
                                           checked_summary(draft, by_subject.contains(Subject::job)))) +
                  comment_list("Assumed (change any with " + argument("set") + "):", imported.assumptions) +
                  comment_list("Warnings:", imported.warnings) +
                  comment_list("Not modelled, though they may change time or memory:", imported.unmodelled) +
                  measured_comment(imported.step_time) + yaml_text(imported.document);
  return imported;
}

}  // namespace fabricsim
