#include <benchmark/benchmark.h>

#include <functional>
#include <numeric>

#include "study/simulate.hpp"
#include "support/scenarios.hpp"
#include "workload/training/bounds/step_estimator.hpp"

namespace fabricsim {
namespace {

constexpr const char* benchmark_405b = R"(
cluster: {node: dgx-h100, nodes: 16384}
model: llama-3-405b
training: {sequence: 8192, global_batch: 16384, parallel: {tensor: 8, pipeline: 16}}
)";

constexpr const char* benchmark_gpt3 = R"(
cluster: {node: dgx-a100, nodes: 512}
model: gpt-3-175b
training: {global_batch: 1536, parallel: {tensor: 8, pipeline: 8}}
)";

constexpr const char* benchmark_fsdp = R"(
cluster: {node: dgx-h100, nodes: 2048}
model: llama-3-70b
training: {framework: fsdp, sequence: 8192, global_batch: 16384, recompute: full}
)";

/// From the job's text to its result.
void training_step(benchmark::State& state, const char* job, const std::vector<std::string>& settings) {
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(simulate(scenario_from(job, settings)));
  }
}

#define TRAINING_BENCHMARK(name, job, ...) \
  BENCHMARK_CAPTURE(training_step, name, job, {__VA_ARGS__})->Unit(benchmark::kMillisecond)

TRAINING_BENCHMARK(llama_405b_on_131072_gpus, benchmark_405b, "training.micro_batch=1");
TRAINING_BENCHMARK(llama_405b_with_a_slow_gpu, benchmark_405b, "cluster.degraded=[{gpu: 70001, speed: 0.8}]");
TRAINING_BENCHMARK(llama_405b_on_a_tenth_of_the_gpus, benchmark_405b, "cluster.nodes=1632",
                   "training.global_batch=1632");
TRAINING_BENCHMARK(llama_405b_with_ten_times_the_micro_batches, benchmark_405b, "training.global_batch=163840");
TRAINING_BENCHMARK(gpt3_on_4096_gpus, benchmark_gpt3, "training.micro_batch=1");
TRAINING_BENCHMARK(llama_70b_fsdp_on_16384_gpus, benchmark_fsdp, "training.micro_batch=1");

/// What a search pays for each layout, once the estimator has met its kernels and collectives.
template <class Estimate>
void layout_estimate(benchmark::State& state, Estimate estimate) {
  const Scenario scenario = scenario_from(benchmark_gpt3, {"training.virtual_stages=3"});
  const Model model = scenario.workload.model.value_or(Model{});
  const Fabric fabric(scenario.cluster);
  std::vector<Rank> ranks(fabric.rank_count());
  std::iota(ranks.begin(), ranks.end(), 0);
  StepEstimator estimator(fabric, ranks, model);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(std::invoke(estimate, estimator, scenario.workload.training));
  }
}
BENCHMARK_CAPTURE(layout_estimate, memory, &StepEstimator::fits)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(layout_estimate, lower_bound, [](StepEstimator& estimator, const Training& training) {
  return estimator.lower_bound(training);
})->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace fabricsim
