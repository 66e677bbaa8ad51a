#include <benchmark/benchmark.h>

#include "study/simulate.hpp"
#include "support/scenarios.hpp"
#include "support/written_graphs.hpp"

namespace fabricsim {
namespace {

std::string llama_405b_on(int nodes, const std::string& network) {
  return fmt::format(
      "cluster: {{node: dgx-h100, nodes: {0}, network: {{{1}}}}}\nmodel: llama-3-405b\n"
      "training: {{sequence: 8192, global_batch: {0}, parallel: {{tensor: 8, pipeline: 16}}, virtual_stages: 8}}\n",
      nodes, network);
}

/// From the job's text to its result.
void step_on_network(benchmark::State& state, const std::string& job) {
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(simulate(scenario_from(job)));
  }
}

#define NETWORK_BENCHMARK(name, nodes, network) \
  BENCHMARK_CAPTURE(step_on_network, name, llama_405b_on(nodes, network))->Unit(benchmark::kMillisecond)

NETWORK_BENCHMARK(rail_only, 2048, "topology: rail-only");
NETWORK_BENCHMARK(two_planes_of_two_ports, 2048, "planes: 2, ports_per_nic: 2, oversubscription: 2");
NETWORK_BENCHMARK(hashed_fat_tree, 2048, "topology: fat-tree, routing: ecmp");
NETWORK_BENCHMARK(hashed_dragonfly, 2048, "topology: dragonfly, routing: ecmp");
NETWORK_BENCHMARK(hashed_dragonfly_plus, 2048, "topology: dragonfly-plus, routing: ecmp");
NETWORK_BENCHMARK(torus, 2048, "topology: torus");
NETWORK_BENCHMARK(graph_of_4096_nics, 512, written_tree({512, 8, 1, 4, 32, 1, 128, 16}));

}  // namespace
}  // namespace fabricsim
