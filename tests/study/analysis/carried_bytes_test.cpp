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

/// What a GPU of a DGX sends through its NIC, and through its NVLinks.
struct Sent {
  Bytes nic;
  Bytes nvlink;
};

/// Of one collective on `nodes` nodes with `each` ranks in each, by the textbook.
Sent closed_form(const Collective& collective, const Traffic& traffic, int nodes, int each) {
  const double ranks = nodes * each;
  const std::map<Protocol, double> with_flags{{Protocol::ll, 2}, {Protocol::ll128, 128.0 / 120}, {Protocol::simple, 1}};
  const Bytes size = collective.size * with_flags.at(traffic.protocol);
  const double passes = collective.operation == Operation::all_reduce ? 2 : 1;
  const double to_other_nodes = (nodes - 1.0) / nodes;
  const double to_other_gpus = (each - 1.0) / each;
  const Bytes up_the_tree = nodes > 1 ? size * std::min(nodes, 4) / 2 / each : Bytes{};
  switch (traffic.algorithm) {
    case Algorithm::ring:
    case Algorithm::pat: {
      // A ring leaves through the NIC that it came in by, so its last GPU too sends over NVLink.
      const Bytes edge = size * passes * (ranks - 1) / ranks;
      return {nodes > 1 ? edge / each : Bytes{}, each > 1 ? edge : Bytes{}};
    }
    case Algorithm::tree:
      return {up_the_tree, 2 * size * to_other_gpus};
    case Algorithm::nvls:
    case Algorithm::nvls_tree:
      return {up_the_tree, size * (each + 1) / each};
    case Algorithm::direct:  // an all-to-all, whose messages change rail over NVLink
      return {size * to_other_nodes, size * to_other_gpus};
    case Algorithm::high_throughput:
      // A token's eight experts are drawn from four nodes. It travels once to each node, and each GPU, that has any.
      return {size / 8 * 4 * (1 - std::pow(3.0 / 4, 8)) * to_other_nodes,
              size / 8 * 32 * (1 - std::pow(31.0 / 32, 8)) * to_other_gpus};
    default:
      ADD_FAILURE() << name_of(traffic.algorithm);
      return {};
  }
}

/// The sum of those over a step with no pipeline, all of whose groups are like the first.
Sent closed_form(const Fabric& fabric, const TaskGraph& graph) {
  const Timeline timeline = run_graph(fabric, graph);
  Sent sum;
  for (TaskId task = 0; task < graph.task_count(); ++task) {
    if (const auto* collective = std::get_if<Collective>(&graph.work(task).action)) {
      const Group group = graph.teams()[graph.work(task).team].group(0);
      const auto each =
          static_cast<int>(std::ranges::count_if(group, [&](Rank rank) { return fabric.node_of(rank) == 0; }));
      const Sent sent = closed_form(*collective, timeline.lanes[graph.work_id(task)].front().traffic,
                                    static_cast<int>(group.size()) / each, each);
      sum = {sum.nic + sent.nic, sum.nvlink + sent.nvlink};
    }
  }
  return sum;
}

/// On every GPU's NIC and NVLinks, and in what the report says of the busiest.
void expect_closed_forms(const std::string& job) {
  SCOPED_TRACE(job);
  const Scenario scenario = scenario_from(job);
  const Fabric fabric(scenario.cluster);
  const Simulation simulation = simulate(scenario);
  const Sent expected = closed_form(fabric, simulation.graph);
  EXPECT_NEAR(reported_on(simulation, "NIC") / expected.nic, 1, 1e-6);
  const std::vector<Bytes> carried = carried_bytes(fabric, simulation.graph);
  const NodeWiring& wiring = fabric.wiring(0);
  for (Rank rank = 0; rank < fabric.rank_count(); ++rank) {
    const LinkId first = fabric.place(rank / 8).first_link;
    for (const LinkId nic : {wiring.nic_out(rank % 8), wiring.nic_in(rank % 8)}) {
      ASSERT_NEAR(carried[first + nic] / expected.nic, 1, 1e-6) << rank;
    }
    for (const LinkId nvlink : wiring.nvlinks_of(rank % 8)) {
      ASSERT_NEAR(carried[first + nvlink] / expected.nvlink, 1, 1e-6) << rank;
    }
  }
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
    expect_closed_forms(job);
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
  expect_closed_forms(R"(
cluster: {node: hgx-h800, nodes: 8}
model: {base: deepseek-v3, layers: 5}
training: {framework: deepseek, precision: fp8, sequence: 4096, global_batch: 256, parallel: {expert: 64}})");
}

TEST(CarriedBytes, DeepSeekV3DispatchesInFp8UnderAnySchedule) {
  const auto nic_bytes = [](const std::vector<std::string>& settings) {
    return reported_on(simulate(scenario_from("base: deepseek-v3", settings)), "NIC");
  };
  // 120 micro-batches of 4,096 tokens pass four layers, forward and backward. Each token of 7,168 values goes to 3.6
  // nodes, an eighth of them its own, and saves a byte a value on one way of two.
  const Bytes saved(120.0 * 4096 * 4 * 2 * 7168 * 4 * (1 - std::pow(0.75, 8)) * 7 / 8);
  for (const std::string schedule : {"training.schedule=dualpipe", "training.schedule=1f1b"}) {
    const Bytes wide =
        nic_bytes({schedule, "training.framework={base: deepseek, communication: {narrow_dispatch: false}}"});
    EXPECT_NEAR((wide - nic_bytes({schedule})) / saved, 1, 0.01) << schedule;
  }
}

TEST(CarriedBytes, HalvingDeepSeekV3sNicsAddsNoMoreThanTheirBusyTime) {
  const Simulation usual = simulate(scenario_from("base: deepseek-v3"));
  const Simulation halved = simulate(scenario_from("base: deepseek-v3", {"cluster.node.nic_speed=200 Gb/s"}));
  const Seconds added = halved.jobs[0].step_time - usual.jobs[0].step_time;
  // A NIC of 400 Gb/s moves 43 to 49 GB/s of tokens (deepseek-ai/DeepEP).
  EXPECT_LT(added, reported_on(usual, "NIC") / (43 * gigabyte_per_second));
  EXPECT_GT(added, 0.05 * usual.jobs[0].step_time);
  EXPECT_LT(added, 0.35 * usual.jobs[0].step_time);
}

}  // namespace
}  // namespace fabricsim
