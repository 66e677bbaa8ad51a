#include "report/simulate/job_json.hpp"

#include <algorithm>
#include <cmath>

#include "report/simulate/job_phrases.hpp"
#include "study/analysis/step_shares.hpp"

namespace fabricsim {
namespace {

void add_training_json(Json& json, const JobResult& job) {
  const StepFacts& facts = job.training.value();
  const Seconds step_time = job.step_time;
  json["step_time_range_s"] = range_json(job, step_time.value());
  json["parameters"] = facts.parameters;
  json["active_parameters"] = facts.active_parameters;
  json["vision_parameters"] = facts.vision_parameters;
  json["layout"] = facts.layout;
  json["precision"] = name_of(facts.training.precision.value());
  json["framework"] = facts.training.framework.name;
  json["global_batch"] = facts.samples;
  if (facts.tokens > 0) {
    json["sequence"] = facts.tokens / facts.samples;
    json["tokens_per_s"] = static_cast<double>(facts.tokens) / step_time.value();
    json["tokens_per_s_per_gpu"] = static_cast<double>(facts.tokens) / step_time.value() / facts.gpus;
  }
  json["samples_per_s"] = static_cast<double>(facts.samples) / step_time.value();
  json["mfu"] = mfu(facts, step_time);
  json["flops_per_s_per_gpu"] = (facts.model_flops / step_time).value() / facts.gpus;
  json["peak_flops_per_s_per_gpu"] = facts.peak_flops.value() / facts.gpus;
  json["model_flops"] = facts.model_flops.value();
  if (const std::optional<Seconds> time = time_to_train(facts, step_time)) {
    json["train_time_s"] = time->value();
    json["train_time_range_s"] = range_json(job, time->value());
  }
  const StageMemory& fullest = fullest_stage(facts);
  json["peak_memory_bytes"] = std::llround(fullest.peak.value());
  json["reserved_memory_bytes"] =
      std::llround(std::ranges::max(facts.memory, {}, &StageMemory::reserved).reserved.value());
  json["host_memory_bytes"] = std::llround(fullest_host(facts).host.value());
  json["fits"] = fullest.fits();
  json["memory_capacity_bytes"] = std::llround(fullest.capacity.value());
  json["memory_reserve_bytes"] = std::llround(fullest.reserve.value());
  for (const MemoryPart& part : fullest.parts) {
    json["memory_bytes"][part.name] = std::llround(part.size.value());
  }
  const KernelTimes compute = compute_by_kind(job);
  for (std::size_t kind = 0; kind < compute.size(); ++kind) {
    json["compute_s"][std::string(name_of(static_cast<KernelKind>(kind)))] = compute[kind].value();
  }
  json["unchecked"] = facts.unchecked;
}

}  // namespace

Json job_json(const JobResult& job) {
  Json json = {{"gpus", job.gpus}, {"step_time_s", job.step_time.value()}};
  if (job.training) {
    add_training_json(json, job);
  }
  if (const std::optional<Scattering>& seen = job.scattering) {
    json["scattering"] = {
        {"draws", seen->draws}, {"fastest_s", seen->fastest.value()}, {"slowest_s", seen->slowest.value()}};
  }
  json["breakdown_s"] = Json::object();
  for (const PartTime& part : job.breakdown.parts) {
    json["breakdown_s"][std::string(name_of(part.part))] = part.time.value();
  }
  json["bottleneck"] = job.bottleneck;
  if (job.correction) {
    json["correction"] = {{"factor", job.correction->factor}, {"label", job.correction->label}};
  }
  for (const TaskTimes& task : job.tasks) {
    json["tasks"].push_back({{"name", task.name}, {"start_s", task.start.value()}, {"end_s", task.end.value()}});
  }
  return json;
}

}  // namespace fabricsim
