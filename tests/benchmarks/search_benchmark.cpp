#include <benchmark/benchmark.h>

#include "study/search/plan.hpp"
#include "study/search/size.hpp"
#include "study/serving/search/serving_plan.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

constexpr int search_threads = 2;

/// The target is 10 s on two cores.
void plan_gpt3_on_4096_a100s(benchmark::State& state) {
  const Scenario scenario = read_scenario(test_catalog(), "gpt-3-175b", {{"cluster.nodes", "512"}});
  while (state.KeepRunning()) {
    state.counters["simulated"] = static_cast<double>(plan(scenario, {}, 5, Workers(search_threads)).counts.simulated);
  }
}
BENCHMARK(plan_gpt3_on_4096_a100s)->Unit(benchmark::kSecond)->MeasureProcessCPUTime()->UseRealTime();

/// The target is 30 s on two cores.
void size_llama3_70b_for_60_days(benchmark::State& state) {
  const Scenario scenario = read_scenario(test_catalog(), "llama-3-70b");
  while (state.KeepRunning()) {
    const Sizing sizing = size_cluster(scenario, {.deadline = 60 * day}, {}, Workers(search_threads));
    state.counters["gpus"] = static_cast<double>(sizing.choice.value().upkeep.gpus);
  }
}
BENCHMARK(size_llama3_70b_for_60_days)->Unit(benchmark::kSecond)->MeasureProcessCPUTime()->UseRealTime();

/// With its frontier, as `plan` runs it. The target is 1.5 s on one core.
void plan_serving_qwen3_32b_on_32_h200s(benchmark::State& state) {
  const Scenario scenario = scenario_from(
      "{cluster: {node: dgx-h200, nodes: 4}, model: qwen3-32b, serving: {engine: tensorrt-llm, precision: fp8, "
      "kv_precision: fp8, input: 4000, output: 500, limits: {ttft: 300 ms, tpot: 10 ms}}}");
  while (state.KeepRunning()) {
    state.counters["runs"] =
        static_cast<double>(plan_serving(scenario, {.top = 5, .with_frontier = true}, Workers(1)).runs);
  }
}
BENCHMARK(plan_serving_qwen3_32b_on_32_h200s)->Unit(benchmark::kSecond)->MeasureProcessCPUTime()->UseRealTime();

}  // namespace
}  // namespace fabricsim
