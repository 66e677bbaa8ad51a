#include "report/simulate/job_json.hpp"

#include <cmath>

namespace fabricsim {
namespace {

void add_training_json(Json& json, const StepFacts& facts, Seconds step_time) {
  json["parameters"] = facts.parameters;
  json["active_parameters"] = facts.active_parameters;
  json["layout"] = facts.layout;
  if (facts.tokens > 0) {
    json["tokens_per_s"] = static_cast<double>(facts.tokens) / step_time.value();
  }
  json["samples_per_s"] = static_cast<double>(facts.samples) / step_time.value();
  json["mfu"] = mfu(facts, step_time);
  json["model_flops"] = facts.model_flops.value();
  if (const std::optional<Seconds> time = time_to_train(facts, step_time)) {
    json["train_time_s"] = time->value();
  }
  const StageMemory& fullest = fullest_stage(facts);
  json["peak_memory_bytes"] = std::llround(fullest.peak.value());
  json["fits"] = fullest.fits();
  json["memory_capacity_bytes"] = std::llround(fullest.capacity.value());
  json["memory_reserve_bytes"] = std::llround(fullest.reserve.value());
  for (const MemoryPart& part : fullest.parts) {
    json["memory_bytes"][part.name] = std::llround(part.size.value());
  }
}

}  // namespace

Json job_json(const JobResult& job) {
  Json json = {{"gpus", job.gpus}, {"step_time_s", job.step_time.value()}};
  if (job.training) {
    add_training_json(json, *job.training, job.step_time);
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
