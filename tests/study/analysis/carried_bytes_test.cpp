// A link's reported bytes are the algorithm's closed form, whatever slows the traffic down.
#include "study/analysis/carried_bytes.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

#include "study/simulate.hpp"
#include "support/fabrics.hpp"

namespace fabricsim {
namespace {

Bytes reported_on(const Simulation& simulation, const std::string& kind) {
  const auto link = std::ranges::find(simulation.busiest_links, kind, &BusyLink::kind);
  return link == simulation.busiest_links.end() ? Bytes{} : link->bytes;
}

/// What one of a DGX's eight NICs sends of one collective on `nodes` nodes with `each` ranks in each, by the textbook.
Bytes nic_closed_form(const Collective& collective, const Traffic& traffic, int nodes, int each) {
  const double ranks = nodes * each;
  const std::map<Protocol, double> with_flags{{Protocol::ll, 2}, {Protocol::ll128, 128.0 / 120}, {Protocol::simple, 1}};
  const Bytes size = collective.size * with_flags.at(traffic.protocol);
  const double passes = collective.operation == Operation::all_reduce ? 2 : 1;
  switch (traffic.algorithm) {
    case Algorithm::ring:
    case Algorithm::pat:
      return size * passes * (ranks - 1) / ranks / each;
    case Algorithm::tree:
    case Algorithm::nvls_tree:
      return size * std::min(nodes, 4) / 2 / each;
    case Algorithm::direct:
      return collective.operation == Operation::all_to_all ? size * (nodes - 1) / nodes : size;
    case Algorithm::high_throughput: {
      // A token's eight experts are drawn from four nodes, and it travels once to each other node that has any.
      const double copies = 4 * (1 - std::pow(0.75, 8)) * (nodes - 1) / nodes;
      return size / 8 * copies;
    }
    default:
      ADD_FAILURE() << name_of(traffic.algorithm);
      return {};
  }
}

/// The sum of those over a step with no pipeline, all of whose groups are like the first.
Bytes nic_closed_form(const Fabric& fabric, const TaskGraph& graph) {
  const Timeline timeline = run_graph(fabric, graph);
  Bytes sum;
  for (TaskId task = 0; task < graph.task_count(); ++task) {
    if (const auto* collective = std::get_if<Collective>(&graph.work(task).action)) {
      const Group group = graph.teams()[graph.work(task).team].group(0);
      const auto each =
          static_cast<int>(std::ranges::count_if(group, [&](Rank rank) { return fabric.node_of(rank) == 0; }));
      const int nodes = static_cast<int>(group.size()) / each;
      if (nodes > 1) {
        sum += nic_closed_form(*collective, timeline.lanes[graph.work_id(task)].front().traffic, nodes, each);
      }
    }
  }
  return sum;
}

TEST(CarriedBytes, OfRandomTrainingStepsAreTheirClosedForms) {
  std::mt19937 random(11);
  const auto one_of = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
  for (int trial = 0; trial < 16; ++trial) {
    std::string job =
        "model: {layers: 4, hidden: 1024, heads: 16, ffn: 4096, vocab: 4096, experts: 16, experts_per_token: 2}\n";
    job += "cluster: {node: dgx-h100, nodes: " + one_of({"2", "4", "8"});
    job += ", network: {" +
           one_of({"kind: infiniband", "kind: slingshot", "kind: efa",
                   "kind: roce, routing: ecmp, topology: fat-tree, nodes_per_leaf: 1"}) +
           "}}\n";
    job += "training: {framework: megatron, sequence: 1024, global_batch: 64, zero: " + one_of({"0", "1"});
    job += ", parallel: {" + one_of({"tensor: 1", "tensor: 4", "tensor: 8", "expert: 8", "expert: 16"}) + "}}";
    const Scenario scenario = scenario_from(job);
    const Simulation simulation = simulate(scenario);
    EXPECT_NEAR(reported_on(simulation, "NIC") / nic_closed_form(Fabric(scenario.cluster), simulation.graph), 1, 1e-6)
        << job;
  }
}

TEST(CarriedBytes, OfAFewLinksAreThoseOfAll) {
  const Scenario scenario = scenario_from(R"(
cluster: {node: dgx-a100, nodes: 4, network: {topology: fat-tree, nodes_per_leaf: 2, oversubscription: 4}}
model: {layers: 4, hidden: 1024, heads: 16, ffn: 4096, vocab: 4096}
training: {sequence: 1024, global_batch: 32, parallel: {tensor: 2, pipeline: 2}})");
  const Fabric fabric(scenario.cluster);
  const Simulation simulation = simulate(scenario);
  const std::vector<Bytes> all = carried_bytes(fabric, simulation.graph);
  for (LinkId link = fabric.link_count() - 1; link >= 0; link -= 7) {
    EXPECT_EQ(carried_bytes(fabric, simulation.graph, std::array{link}).front(), all[link]) << fabric.link_name(link);
  }
}

TEST(CarriedBytes, OfDeepSeekV3AreItsTokensAndItsWeights) {
  const Scenario scenario = scenario_from(R"(
cluster: {node: hgx-h800, nodes: 8}
model: {base: deepseek-v3, layers: 5}
training: {framework: deepseek, precision: fp8, sequence: 4096, global_batch: 256, parallel: {expert: 64}})");
  const Simulation simulation = simulate(scenario);
  EXPECT_NEAR(reported_on(simulation, "NIC") / nic_closed_form(Fabric(scenario.cluster), simulation.graph), 1, 1e-6);
}

TEST(CarriedBytes, HalvingDeepSeekV3sNicsAddsNoMoreThanTheirBusyTime) {
  const Simulation usual = simulate(scenario_from("base: deepseek-v3"));
  const Simulation halved = simulate(scenario_from("base: deepseek-v3", {"cluster.node.nic_speed=200 Gb/s"}));
  const Seconds added = halved.jobs[0].step_time - usual.jobs[0].step_time;
  // A NIC of 400 Gb/s moves 43 to 49 GB/s of tokens (deepseek-ai/DeepEP).
  EXPECT_LT(added, reported_on(usual, "NIC") / (43 * gigabyte_per_second));
  EXPECT_GT(added, 0.05 * usual.jobs[0].step_time);
}

}  // namespace
}  // namespace fabricsim
