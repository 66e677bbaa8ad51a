#include "report/design/designed_job.hpp"

#include "core/format.hpp"
#include "report/search/layout_json.hpp"
#include "report/serving/search/served_json.hpp"
#include "report/serving/serving_charts.hpp"
#include "report/simulate/breakdown_bar.hpp"
#include "study/design/serving_network_planner.hpp"
#include "study/serving/serving_findings.hpp"

namespace fabricsim {
namespace {

void add_flattened(KeyValues& settings, const std::string& key, const Json& value) {
  if (!value.is_object()) {
    settings.emplace_back(key, value.is_string() ? value.get<std::string>() : value.dump());
    return;
  }
  for (const auto& [name, inner] : value.items()) {
    add_flattened(settings, join({key, name}, "."), inner);
  }
}

}  // namespace

DesignedJob designed_job(const JobResult& job) {
  return {.measure = "Step time",
          .title = "step",
          .cell = human(job.step_time),
          .phrase = "a step of " + human(job.step_time),
          .pace = pace_of(job),
          .layout = short_layout(job),
          .legend = layout_legend,
          .bottleneck = job.bottleneck,
          .cautions = job.training.value().cautions,
          .parts = chart::breakdown_bar(job, "", ""),
          .parts_axis = {"Step time", chart::Measure::time}};
}

DesignedJob designed_job(const ServedJob& job) {
  return {.measure = "Output",
          .title = "tokens/s",
          .cell = human(job.output()),
          .phrase = human(job.output()) + " output tokens/s",
          .pace = pace_of(job),
          .layout = short_layout(job),
          .legend = serving_legend,
          .bottleneck = serving_bottleneck(*job.server, job.result),
          .cautions = served_cautions(job),
          .parts = chart::parts_bar(job.result.token_parts, ""),
          .parts_axis = {"Time for each token", chart::Measure::time}};
}

KeyValues layout_settings(const JobResult& job, const Origins& origins) {
  // What the job says of its training stays, so only the layout needs setting.
  Origins of_layout;
  if (origins.contains("training.parallel.order")) {
    of_layout["training.parallel.order"] = {};
  }
  const Json layout = training_json(job, of_layout);
  KeyValues settings;
  add_flattened(settings, "training", layout);
  // Except for those keys of its own layout that this one leaves open.
  const Training& training = job.training.value().training;
  for (const auto& [key, is_open] : {std::pair{"training.parallel.shard", !layout["parallel"].contains("shard")},
                                     {"training.parallel.expert_tensor", !layout["parallel"].contains("expert_tensor")},
                                     {"training.stage_layers", training.stage_layers.empty()},
                                     {"training.recompute_modules", training.recompute_modules.empty()},
                                     {"training.recompute_layers", !training.recompute_layers}}) {
    if (is_open && origins.contains(key)) {
      settings.emplace_back(key, "null");
    }
  }
  if (origins.contains("training.schedule")) {
    settings.emplace_back("training.schedule", name_of(training.schedule.value()));
  }
  return settings;
}

KeyValues layout_settings(const ServedJob& job, const Origins& origins) {
  Origins of_layout;
  for (const char* key : {"serving.concurrency", "serving.rate", "serving.requests", "serving.prefill"}) {
    if (origins.contains(key)) {
      of_layout[key] = {};
    }
  }
  KeyValues settings;
  add_flattened(settings, "serving", serving_keys_json(job, of_layout));
  return settings;
}

}  // namespace fabricsim
