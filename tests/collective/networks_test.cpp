#include <gmock/gmock.h>

#include "collective/lone.hpp"
#include "support/written_graphs.hpp"

namespace fabricsim {
namespace {

std::string dgx_cluster(int nodes, const std::string& network) {
  return fmt::format("node: dgx-h100, nodes: {}, network: {{{}}}", nodes, network);
}

/// The bytes on each link, by its name, for each byte of a large collective.
std::map<std::string, double> shares_of(const std::string& cluster, Operation operation,
                                        const std::vector<Rank>& ranks) {
  const Fabric fabric = fabric_from(cluster);
  TrafficPlanner planner(fabric);
  std::map<std::string, double> shares;
  for (const auto& [link, bytes] : link_bytes(planner, ranks, planner.traffic(ranks, {operation, 16 * gibibyte}))) {
    shares[fabric.link_name(link)] = bytes / (16 * gibibyte).value();
  }
  return shares;
}

constexpr const char* hashed_tree = "kind: roce, topology: fat-tree, flows_per_nic: 1, routing: ecmp";

TEST(HashedRoutes, CostARingMuchAndAnAllToAllLittle) {
  // Of 32 leaves with 8 flows on 32 uplinks, some uplink has two flows, and most often one has three.
  const double ring =
      bus_bandwidth_on(dgx_cluster(128, hashed_tree), {Operation::all_reduce, 16 * gibibyte, Algorithm::ring});
  EXPECT_THAT(ring, testing::AllOf(testing::Ge(125), testing::Le(165)));
  const Collective all_to_all{Operation::all_to_all, 8 * gibibyte};
  const double kept = bus_bandwidth_on(dgx_cluster(128, hashed_tree), all_to_all) /
                      bus_bandwidth_on(dgx_cluster(128, "kind: roce, topology: fat-tree"), all_to_all);
  EXPECT_THAT(kept, testing::AllOf(testing::Ge(0.85), testing::Lt(1)));
}

TEST(HashedRoutes, CostLessWithMoreFlowsAndMoreBesideASlowSpine) {
  const auto time = [](int flows, const std::string& degraded = "") {
    const std::string network =
        fmt::format("kind: roce, routing: ecmp, nodes_per_leaf: 16, oversubscription: 2, flows_per_nic: {}", flows);
    return lone_time_on(dgx_cluster(64, network) + ", degraded: [" + degraded + "]", {Operation::all_to_all, gibibyte});
  };
  EXPECT_GT(time(1), time(4));
  EXPECT_GT(time(4), time(64));
  // A hash goes round a failed spine, one of four, and sends a slow one its whole share.
  EXPECT_NEAR(time(1024, "{spine: 0, speed: 0}") / time(1024), 4 / 3.0, 0.03);
  EXPECT_NEAR(time(1024, "{spine: 0, speed: 0.25}") / time(1024), 4, 0.1);
}

TEST(RailOnly, ReducesAsFastAsRailOptimizedOnFewerSwitches) {
  const Collective all_reduce{Operation::all_reduce, 16 * gibibyte};
  EXPECT_EQ(lone_time_on(dgx_cluster(128, "topology: rail-only"), all_reduce),
            lone_time_on(dgx_cluster(128, ""), all_reduce));
  const auto switches = [](int nodes, const std::string& network) {
    return inventory_of(fabric_from(dgx_cluster(nodes, network))).switches();
  };
  EXPECT_EQ(switches(32, "topology: rail-only"), 8);
  EXPECT_EQ(switches(32, ""), 8 + 4);
  EXPECT_EQ(switches(2048, "topology: rail-only"), 768);
  EXPECT_EQ(switches(2048, ""), 1280);
}

TEST(RailOnly, ASendBetweenRailsCrossesNvlinkFirst) {
  std::map<std::string, double> shares = shares_of(dgx_cluster(2, "topology: rail-only"), Operation::send, {0, 13});
  EXPECT_GE(shares["node 0 GPU 0 -> NVSwitch"], 1);
  EXPECT_GE(shares["node 0 NVSwitch -> GPU 5"], 1);
  EXPECT_GE(shares["node 0 NIC 5 -> leaf"], 1);
  EXPECT_EQ(shares["leaf -> node 1 NIC 5"], shares["node 0 NIC 5 -> leaf"]);
  EXPECT_EQ(shares["node 0 NIC 0 -> leaf"], 0);
  EXPECT_EQ(shares["leaf 0 -> spines"], 0);
}

TEST(RailOnly, ARingGoesRoundAFailedNicOnTheOtherRails) {
  const auto time = [](const std::string& network) {
    return lone_time_on(dgx_cluster(4, network) + ", degraded: [{nic: 3, speed: 0}]",
                        {Operation::all_gather, 64 * gibibyte, Algorithm::ring});
  };
  // Seven NICs of eight set the pace of both, but for what forwarding adds to NVLink.
  EXPECT_NEAR(time("topology: rail-only") / time(""), 1.03, 0.03);
}

TEST(RailOnly, AnAllToAllOnUnlikeRailsSendsOnTheReceiversRail) {
  // GPU 0 of node 0, and GPUs 1 and 2 of node 1: each sends a third of the buffer to each other.
  std::map<std::string, double> shares =
      shares_of(dgx_cluster(2, "topology: rail-only"), Operation::all_to_all, {0, 9, 10});
  const double third = shares["leaf -> node 1 NIC 1"];
  EXPECT_NEAR(third, 1 / 3.0, 0.05);
  EXPECT_NEAR(shares["node 0 NIC 1 -> leaf"], third, 1e-9);
  EXPECT_NEAR(shares["node 0 NIC 2 -> leaf"], third, 1e-9);
  EXPECT_NEAR(shares["node 1 NIC 0 -> leaf"], 2 * third, 1e-9);
  EXPECT_EQ(shares["node 0 NIC 0 -> leaf"], 0);
}

TEST(Graphs, OfAFatTreeGiveTheTimesOfTheBuiltInOne) {
  const std::vector<std::pair<std::string, WrittenTree>> trees{
      {"topology: fat-tree, nodes_per_leaf: 2, oversubscription: 2", {8, 8, 1, 2, 4, 2}},
      {"nodes_per_leaf: 4, oversubscription: 2", {8, 8, 8, 4, 2}},
      {"topology: fat-tree, nodes_per_leaf: 1, nodes_per_pod: 4, spine_oversubscription: 2", {8, 8, 1, 1, 8, 1, 4, 2}}};
  for (const auto& [built_in, tree] : trees) {
    for (const std::string rest : {", sharp: true", ", routing: ecmp, flows_per_nic: 2"}) {
      const Fabric expected = fabric_from(dgx_cluster(8, built_in + rest));
      const Fabric written = fabric_from(dgx_cluster(8, written_tree(tree) + rest));
      const auto time = [](const Fabric& fabric, const std::vector<Rank>& ranks, const Collective& collective) {
        TrafficPlanner planner(fabric);
        return planner.lone_time(ranks, planner.traffic(ranks, collective));
      };
      for (const std::vector<Rank>& ranks : {first_ranks(64), first_ranks(20), std::vector<Rank>{0, 9, 34, 63}}) {
        for (const Operation operation :
             {Operation::all_reduce, Operation::all_gather, Operation::all_to_all, Operation::send_recv}) {
          for (const Bytes size : {kibibyte, gibibyte}) {
            EXPECT_NEAR(time(written, ranks, {operation, size}) / time(expected, ranks, {operation, size}), 1, 1e-6)
                << built_in << rest << ": " << name_of(operation) << " on " << ranks.size();
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace fabricsim
