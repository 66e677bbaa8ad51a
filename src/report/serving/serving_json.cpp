#include "report/serving/serving_json.hpp"

#include "report/serving/serving_phrases.hpp"
#include "study/serving/serving_findings.hpp"

namespace fabricsim {
namespace {

Json parts_json(const server::StepParts& parts) {
  Json json = Json::object();
  for (const server::StepPart part : all_values<server::StepPart>()) {
    if (parts[part] > Seconds(0)) {
      json[name_of(part)] = parts[part].value();
    }
  }
  return json;
}

Json step_json(const TypicalStep& step) {
  return {{"time_s", step.parts.total().value()},
          {"decoding_requests", step.shape.decodes},
          {"cached_tokens", step.shape.context},
          {"prompt_tokens", step.shape.prompt_tokens},
          {"breakdown_s", parts_json(step.parts)}};
}

Json pool_json(const PoolResult& pool) {
  Json json{{"role", name_of(pool.role)},
            {"replicas", pool.replicas},
            {"gpus_per_replica", pool.parallel.gpus()},
            {"gpu", pool.gpu},
            {"busy", pool.busy},
            {"running_requests", pool.running},
            {"requests_held", pool.holds},
            {"memory_bytes",
             {{"capacity", pool.memory.capacity.value()},
              {"weights", pool.memory.weights.value()},
              {"activations", pool.memory.activations.value()},
              {"cache", std::max(0.0, pool.memory.cache.value())},
              {"peak_cache", pool.peak_cache.value()}}}};
  if (pool.prefill_step) {
    json["prefill_step"] = step_json(*pool.prefill_step);
  }
  if (pool.decode_step) {
    json["decode_step"] = step_json(*pool.decode_step);
  }
  return json;
}

void add_distribution(Json& json, const std::string& name, const Distribution& time, double spread) {
  json[name + "_s"] = time.mean.value();
  for (const Statistic statistic : {Statistic::p50, Statistic::p90, Statistic::p99}) {
    json[name + "_" + std::string(name_of(statistic)) + "_s"] = time.of(statistic).value();
  }
  const auto [low, high] = range_around(time.mean.value(), spread);
  json[name + "_range_s"] = {low, high};
}

}  // namespace

Json serving_json(const ModelServer& server, const ServingResult& result) {
  const ServingJob& job = server.deployment().job();
  const Count length = job.serving.input.value() + job.serving.output.value();
  const server::CacheSizes cache =
      server::whole_cache(job.model, 1, server::element_size(job.serving.kv_precision.value()));
  Json json{{"gpus", result.gpus}, {"fits", result.fits}};
  add_distribution(json, "ttft", result.ttft, result.spreads.ttft);
  add_distribution(json, "tpot", result.tpot, result.spreads.tpot);
  add_distribution(json, "latency", result.latency, result.spreads.tpot);
  const auto [low, high] = output_range(result);
  json.update({{"output_tokens_per_s", result.output_tokens_per_s},
               {"output_tokens_per_s_range", {low, high}},
               {"input_tokens_per_s", result.input_tokens_per_s},
               {"requests_per_s", result.requests_per_s},
               {"tokens_per_s_per_gpu", result.tokens_per_s_per_gpu()},
               {"tokens_per_s_per_user", result.tokens_per_s_per_user()},
               {"concurrency", result.concurrency},
               {"requests", result.requests},
               {"overloaded", result.overloaded},
               {"within_limits", result.within_limits},
               {"waiting_s", result.waiting.value()},
               {"transfer_s", result.transferring.value()},
               {"evictions_per_request", result.evictions},
               {"parameters", parameter_count(job.model)},
               {"cache_bytes_per_token", cache.per_token.value()},
               {"cache_fixed_bytes", cache.held_by(job.model.window).value()},
               {"cache_bytes_per_request", cache.of(length).value()},
               {"breakdown_s", parts_json(result.token_parts)},
               {"bottleneck", serving_bottleneck(server, result)}});
  if (result.duration) {
    json["duration_s"] = result.duration->value();
  }
  if (result.capacity) {
    json["capacity_requests_per_s"] = result.capacity->requests_per_s;
    json["capacity_output_tokens_per_s"] = result.capacity->output_tokens_per_s;
  }
  for (const PoolResult& pool : result.pools) {
    json["pools"].push_back(pool_json(pool));
  }
  return json;
}

}  // namespace fabricsim
