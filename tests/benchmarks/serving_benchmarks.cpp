#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "input/requests/request_trace.hpp"
#include "study/serving/server.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

ServingResult served(const Scenario& scenario) {
  const Fabric fabric(scenario.cluster);
  ModelServer server(fabric, serving_job(scenario));
  return server.run(server.own_load());
}

/// From the job's text to its result.
void serving_run(benchmark::State& state, const char* job) {
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(served(scenario_from(job)));
  }
}

#define SERVING_BENCHMARK(name, job) BENCHMARK_CAPTURE(serving_run, name, job)->Unit(benchmark::kMillisecond)

SERVING_BENCHMARK(llama_70b_for_128_users, "base: serve-llama-3-70b");
SERVING_BENCHMARK(llama_70b_at_20_requests_a_second,
                  "{base: serve-llama-3-70b, serving: {concurrency: null, rate: 20}}");
SERVING_BENCHMARK(a_batch_of_30000_requests,
                  "{base: serve-llama-3-70b, serving: {concurrency: 30000, requests: 30000}}");
SERVING_BENCHMARK(deepseek_with_separate_prefill, "base: serve-deepseek-v3-nvl72");

/// From the file's text on, with lengths whose tails are as heavy as a chat service's.
void trace_of_100000_requests(benchmark::State& state) {
  std::mt19937 random(1);
  std::string text = "arrival,input,output\n";
  double now = 0;
  for (int request = 0; request < 100'000; ++request) {
    now += std::exponential_distribution(15.0)(random);
    text += fmt::format("{},{},{}\n", now, std::ceil(std::lognormal_distribution(6.5, 1.0)(random)),
                        std::ceil(std::lognormal_distribution(5.2, 0.9)(random)));
  }
  Scenario scenario = scenario_from("{cluster: dgx-h100, model: llama-3-70b, serving: {parallel: {tensor: 4}}}");
  while (state.KeepRunning()) {
    scenario.workload.serving.value().traced = std::make_shared<RequestTrace>(parse_request_trace(text, "trace"));
    benchmark::DoNotOptimize(served(scenario));
  }
}
BENCHMARK(trace_of_100000_requests)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace fabricsim
