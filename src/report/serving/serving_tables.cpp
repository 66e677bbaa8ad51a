#include "report/serving/serving_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "report/serving/serving_phrases.hpp"
#include "study/serving/serving_findings.hpp"

namespace fabricsim {
namespace {

Table parts_table(std::string title, const server::StepParts& parts) {
  Table table{.title = std::move(title)};
  for (const server::StepPart part : all_values<server::StepPart>()) {
    if (const double share = parts[part] / parts.total(); share >= 0.0005) {
      table.rows.push_back({label_of(part), human(parts[part]), percent(share), share_bar(share)});
    }
  }
  return table;
}

Table serving_memory_table(const PoolResult& pool) {
  const server::ReplicaMemory& memory = pool.memory;
  const char* which = pool.role == server::Role::both      ? ""
                      : pool.role == server::Role::prefill ? " that prefills"
                                                           : " that decodes";
  Table table{.title = fmt::format("Memory on a GPU{}, of {}: a replica's cache holds {}", which,
                                   human(memory.capacity), counted(pool.holds, "request"))};
  const Bytes used = memory.fits() ? pool.peak_cache : memory.needed;
  for (const auto& [name, size] : {std::pair{"weights", memory.weights},
                                   {"activations and engine", memory.activations},
                                   {memory.fits() ? "cache, at its peak" : "cache of one request", used},
                                   {"cache never used", memory.cache - used}}) {
    if (size > Bytes(0)) {
      table.rows.push_back({name, human(size), percent(size / memory.capacity), share_bar(size / memory.capacity)});
    }
  }
  return table;
}

Table pools_table(const ServingResult& result) {
  Table table{"Replicas", {"role", "replicas", "GPU", "busy", "requests on each", "decode step"}};
  for (const PoolResult& pool : result.pools) {
    table.rows.push_back({std::string(name_of(pool.role)), with_commas(pool.replicas), pool.gpu, percent(pool.busy),
                          human(pool.running), pool.decode_step ? human(pool.decode_step->parts.total()) : ""});
  }
  return table;
}

}  // namespace

Table latency_table(const ServingResult& result) {
  Table table{
      result.overloaded ? fmt::format("Times of {} in that queue", counted(result.requests, "request")) : "Times",
      {"", "mean", "p50", "p90", "p99", "range of the mean"}};
  const auto add = [&](const char* name, const Distribution& time, double spread) {
    if (time.mean > Seconds(0)) {
      const auto [low, high] = range_around(time.mean, spread);
      table.rows.push_back({name, human(time.mean), human(time.of(Statistic::p50)), human(time.of(Statistic::p90)),
                            human(time.of(Statistic::p99)), human(low) + " to " + human(high)});
    }
  };
  add("first token", result.ttft, result.spreads.ttft);
  add("each token after it", result.tpot, result.spreads.tpot);
  add("whole request", result.latency, result.spreads.tpot);
  return table;
}

std::vector<const PoolResult*> main_pools(const ServingResult& result) {
  std::vector<const PoolResult*> pools;
  for (const PoolResult& pool : result.pools) {
    if (pools.empty() || pools.back()->role != pool.role) {
      pools.push_back(&pool);
    } else if (std::pair(!pool.memory.fits(), pool.replicas * pool.busy) >
               std::pair(!pools.back()->memory.fits(), pools.back()->replicas * pools.back()->busy)) {
      pools.back() = &pool;
    }
  }
  return pools;
}

void add_step_tables(std::vector<Block>& blocks, const ServingResult& result) {
  if (result.pools.size() > 1) {
    blocks.emplace_back(pools_table(result));
  }
  for (const PoolResult* pool : main_pools(result)) {
    if (const auto& step = pool->prefill_step; step && pool->role != server::Role::decode) {
      blocks.emplace_back(
          parts_table(fmt::format("A prefill step: {} for {} prompt tokens; {} of the time", human(step->parts.total()),
                                  with_commas(std::llround(step->shape.prompt_tokens)), percent(pool->prefilling)),
                      step->parts));
    }
    if (const auto& step = pool->decode_step) {
      blocks.emplace_back(parts_table(fmt::format("A decode step: {} for {} of {} tokens", human(step->parts.total()),
                                                  counted(std::llround(step->shape.decodes), "request"),
                                                  with_commas(std::llround(step->shape.context / step->shape.decodes))),
                                      step->parts));
    }
  }
  for (const PoolResult* pool : main_pools(result)) {
    blocks.emplace_back(serving_memory_table(*pool));
  }
}

}  // namespace fabricsim
