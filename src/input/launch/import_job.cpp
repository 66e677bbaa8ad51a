#include "input/launch/import_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/argument.hpp"
#include "core/format.hpp"
#include "input/launch/torchtitan/flavors.hpp"
#include "scenario/keys/training_keys.hpp"

namespace fabricsim::launch {
namespace {

/// The tokenizer holds the vocabulary, so the best guess is that of a known model of the same shape.
void guess_vocab(ImportDraft& draft) {
  const auto shape = [](const Model& model) {
    return std::tuple(model.layers, model.hidden, model.heads, model.key_heads(), model.ffn_width(), model.experts);
  };
  const Model own = draft.scenario().workload.model.value_or(Model{});
  for (const std::string& name : draft.catalog().names(model_catalog)) {
    const Model known =
        read_scenario(draft.catalog(), nested_under("model", scalar_tree(name))).workload.model.value_or(Model{});
    if (own.layers > 0 && shape(known) == shape(own)) {
      draft.set("model.vocab", known.vocab);
      draft.assume("model.vocab",
                   fmt::format("The vocabulary is that of {}, which has this shape (model.vocab).", name));
      return;
    }
  }
  if (!draft.user_sets("model.vocab")) {
    draft.warn(fmt::format("Only the tokenizer knows the vocabulary, which is taken as {}; set model.vocab.",
                           with_commas(own.vocab)));
  }
}

/// A config.json, or a model that the user names, takes the place of the launcher's.
void add_model(ImportDraft& draft, const LaunchedJob& job, const std::string& file) {
  if (draft.holds("model") || draft.user_replaces("model")) {
    return;
  }
  if (!job.flavor.empty()) {
    draft.set("model", model_of_flavor(draft.catalog(), job.flavor, job.flavor_location));
  } else if (const Tree* model = job.keys.find("model")) {
    draft.set("model.name", std::filesystem::path(file).stem().string());
    draft.set("model", *model);
  }
  if (job.lacks_vocab) {
    guess_vocab(draft);
  }
}

void add_stage_layers(ImportDraft& draft, const LaunchedJob& job, const Model& model, const Training& training) {
  const std::vector<int> layers = job.stage_layers(model.layers);
  const int chunks = static_cast<int>(layers.size());
  const int stages = training.parallel.pipeline;
  if (layers.empty() || chunks % stages != 0 || std::accumulate(layers.begin(), layers.end(), 0) != model.layers) {
    draft.warn(
        fmt::format("The launcher cannot split {} over the pipeline as the file says; they are spread as evenly "
                    "as they go.",
                    counted(model.layers, "layer")));
    return;
  }
  if (chunks > stages) {
    draft.set("training.virtual_stages", chunks / stages);
  }
  if (chunks > 2 && std::find(layers.begin() + 1, layers.end() - 1, 0) != layers.end() - 1) {
    draft.warn("A chunk inside the pipeline has no layer, which is not modelled; the layers are spread evenly.");
  } else if (layers != chunk_layers(model, training, chunks)) {
    std::vector<std::string> counts;
    std::ranges::transform(layers, std::back_inserter(counts), [](int count) { return std::to_string(count); });
    draft.set("training.stage_layers", list_tree(counts));
  }
}

/// What can be said only once the model is known.
void add_layers_and_length(ImportDraft& draft, const LaunchedJob& job, const Model& model, const Training& training) {
  const bool keeps_pipeline =
      !draft.user_sets("training.parallel.pipeline") && !draft.user_sets("training.virtual_stages");
  if (job.stage_layers && keeps_pipeline) {
    add_stage_layers(draft, job, model, training);
  }
  if (job.recomputed_layers && training.recompute == Recompute::full &&
      job.recomputed_layers(model.layers) < model.layers) {
    draft.set("training.recompute_layers", job.recomputed_layers(model.layers));
  }
  const double samples =
      job.samples.value_or(job.steps.value_or(0) * static_cast<double>(training.global_batch.value_or(0)));
  if (const double tokens = samples * static_cast<double>(training.sequence.value_or(0));
      tokens >= 1 && tokens < 1e18) {
    draft.set("training.tokens", static_cast<Count>(tokens));
  }
}

void add_notes(ImportDraft& draft, const LaunchedJob& job) {
  for (const std::string& text : job.assumed) {
    draft.assume("", text);
  }
  for (const std::string& text : job.warnings) {
    draft.warn(text);
  }
  if (!job.unresolved.empty()) {
    draft.warn(fmt::format("Unresolved, so defaults stand in: {}.", join(job.unresolved, "; ")));
  }
  draft.unmodelled = job.unmodelled;
  draft.step_time = job.step_time;
}

void settle(ImportDraft& draft, const LaunchedJob& job, const std::string& file) {
  const std::optional<Setting> framework = draft.take_preset("training.framework");
  draft.set("training.framework", framework ? framework->value : job.families.front());
  add_model(draft, job, file);
  if (const Tree* training = job.keys.find("training")) {
    draft.set("training", *training);
  }
  const Count data = add_gpus_and_batch(draft, job);
  add_framework(draft, job, framework, data * draft.scenario().workload.training.parallel.context);
  const Scenario scenario = draft.scenario();
  if (!scenario.workload.model) {
    draft.warn(
        fmt::format("The file names no model; import its config.json too, or add {} model=NAME.", argument("set")));
    return;
  }
  try {
    check_model(*scenario.workload.model);
  } catch (const InputError& error) {
    throw locate(error, *scenario.origins);
  }
  add_layers_and_length(draft, job, *scenario.workload.model, scenario.workload.training);
}

}  // namespace

void add_launched_job(ImportDraft& draft, const LaunchedJob& job, const std::string& file) {
  try {
    settle(draft, job, file);
  } catch (const InputError& error) {
    const std::string unknown = job.unresolved.empty() ? "" : ". Unresolved: " + join(job.unresolved, "; ");
    throw InputError(error.location(), error.key(), error.problem() + unknown);
  }
  add_notes(draft, job);
}

}  // namespace fabricsim::launch
