#include <benchmark/benchmark.h>

#include "collective/traffic_planner.hpp"
#include "study/collective/collective_study.hpp"
#include "support/fabrics.hpp"

namespace fabricsim {
namespace {

Cluster h100_cluster_of(const benchmark::State& state, const std::string& rest) {
  return cluster_from(fmt::format("node: dgx-h100, nodes: {}{}", state.range(0) / 8, rest));
}

/// From the description to the engine's time, for 1 GiB on all the GPUs.
void whole_collective(benchmark::State& state, Operation operation, const std::string& rest) {
  const Cluster cluster = h100_cluster_of(state, rest);
  for ([[maybe_unused]] auto turn : state) {
    benchmark::DoNotOptimize(run_collective(Fabric(cluster), {}, {operation}, {gibibyte}));
  }
}
BENCHMARK_CAPTURE(whole_collective, all_reduce, Operation::all_reduce, "")
    ->Arg(1024)
    ->Arg(131072)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(whole_collective, all_reduce_slow_nic, Operation::all_reduce, ", degraded: [{nic: 3, speed: 0.5}]")
    ->Arg(131072)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(whole_collective, all_to_all_tapered, Operation::all_to_all, ", network: {oversubscription: 2}")
    ->Arg(2048)
    ->Arg(131072)
    ->Unit(benchmark::kMillisecond);

void building_a_fabric(benchmark::State& state) {
  const Cluster cluster = h100_cluster_of(state, "");
  for ([[maybe_unused]] auto turn : state) {
    benchmark::DoNotOptimize(Fabric(cluster));
  }
}
BENCHMARK(building_a_fabric)->Arg(131072)->Unit(benchmark::kMillisecond);

/// What the engine asks for each group of a job. Items are ranks.
void shape_and_loads(benchmark::State& state, Collective collective, int ranks, int stride) {
  const Fabric fabric(h100_cluster_of(state, ""));
  TrafficPlanner planner(fabric);
  std::vector<Rank> group(ranks);
  std::ranges::generate(group, [&, next = -stride]() mutable { return next += stride; });
  const Pattern pattern = planner.traffic(group, collective).phases.front().pattern;
  std::vector<LinkLoad> loads;
  for ([[maybe_unused]] auto turn : state) {
    loads.clear();
    benchmark::DoNotOptimize(planner.shape(group));
    planner.add_loads(group, pattern, loads);
  }
  state.SetItemsProcessed(state.iterations() * ranks);
}
BENCHMARK_CAPTURE(shape_and_loads, tensor_ring, {Operation::all_gather, gibibyte}, 8, 1)->Arg(8192);
BENCHMARK_CAPTURE(shape_and_loads, data_ring, {Operation::all_gather, gibibyte, Algorithm::ring}, 1024, 8)->Arg(8192);
BENCHMARK_CAPTURE(shape_and_loads, data_pat, {Operation::all_gather, gibibyte, Algorithm::pat}, 1024, 8)->Arg(8192);
BENCHMARK_CAPTURE(shape_and_loads, send, {Operation::send, gibibyte}, 2, 4096)->Arg(8192);

}  // namespace
}  // namespace fabricsim
