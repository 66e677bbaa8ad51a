#include <gmock/gmock.h>

#include "collective/lone.hpp"

// Each algorithm against its closed form, at a size at which latency is nothing.
namespace fabricsim {
namespace {

constexpr Bytes huge = 1024 * 1024 * gibibyte;

/// The most bytes over a link of this kind, for each byte of buffer.
double busiest(const std::string& cluster, const std::string& kind, Operation operation, Algorithm algorithm) {
  const Fabric fabric = fabric_from(cluster);
  TrafficPlanner planner(fabric);
  const std::vector<Rank> ranks = first_ranks(fabric.rank_count());
  const Traffic traffic = planner.traffic(ranks, {operation, huge, algorithm, Protocol::simple});
  double most = 0;
  for (const auto& [link, bytes] : link_bytes(planner, ranks, traffic)) {
    most = std::max(most, fabric.link_kind(link) == kind ? bytes / huge.value() : 0);
  }
  return most;
}

using enum Operation;
constexpr double exactly = 1e-9;
const std::string four_nodes = "node: dgx-h100, nodes: 4, network: {sharp: true}";

TEST(Ring, TakesItsClosedForm) {
  const Fabric fabric = fabric_from(four_nodes + ", gpus_per_node: 2");
  const Bandwidth two_nics = 2 * fabric.capacity(fabric.wiring(0).nic_out(0));
  for (const auto& [operation, passes] : {std::pair(all_reduce, 2), {all_gather, 1}, {reduce_scatter, 1}}) {
    const Seconds time = lone_time_on(four_nodes + ", gpus_per_node: 2", {operation, huge, Algorithm::ring});
    EXPECT_NEAR(time / (passes * huge * 7 / 8 / two_nics), 1, 1e-6);
  }
}

TEST(Ring, PaysOneHopForEachStepWhenEmpty) {
  const Cluster cluster = cluster_from("node: dgx-h100");
  const KernelCosts& kernels = cluster.library.kernels_on("hopper");
  const Seconds hop = cluster.library.ll.ring.nvlink * kernels.hop_scale;
  const Seconds time = lone_time_on("node: dgx-h100", {all_reduce, Bytes{}, Algorithm::ring, Protocol::ll});
  EXPECT_NEAR(time / (kernels.launch + cluster.library.ll.start + 14 * hop), 1, exactly);
}

TEST(Ring, ABroadcastLeavesTheRootsNodeAndNeverReturns) {
  const Fabric fabric = fabric_from("node: dgx-h100, nodes: 3");
  TrafficPlanner planner(fabric);
  const std::vector<Rank> ranks{8, 0, 16};
  const LinkId root_out = fabric.place(1).first_link + fabric.wiring(0).nic_out(0);
  const LinkId root_in = fabric.place(1).first_link + fabric.wiring(0).nic_in(0);
  auto spread = link_bytes(planner, ranks, planner.traffic(ranks, {broadcast, huge}));
  auto summed = link_bytes(planner, ranks, planner.traffic(ranks, {reduce, huge}));
  EXPECT_EQ(std::pair(spread[root_out], spread[root_in]), std::pair(huge.value(), 0.0));
  EXPECT_EQ(std::pair(summed[root_out], summed[root_in]), std::pair(0.0, huge.value()));
}

TEST(Tree, SendsTheBufferTwiceButOnceBetweenTwoNodes) {
  EXPECT_NEAR(busiest(four_nodes, "NIC", all_reduce, Algorithm::tree), 2.0 / 8, exactly);
  EXPECT_NEAR(busiest("node: dgx-h100, nodes: 2", "NIC", all_reduce, Algorithm::tree), 1.0 / 8, exactly);
  EXPECT_NEAR(busiest(four_nodes, "NIC", all_reduce, Algorithm::nvls_tree), 2.0 / 8, exactly);
}

TEST(Nvls, SendsTheBufferAndOneShare) {
  EXPECT_NEAR(busiest("node: dgx-h100", "NVLink", all_reduce, Algorithm::nvls), 9.0 / 8, exactly);
  EXPECT_NEAR(busiest("node: dgx-h100", "NVLink", all_reduce, Algorithm::ring), 14.0 / 8, exactly);
}

TEST(Collnet, SendsTheBufferOnceOnEveryLevel) {
  const std::string pod = "node: dgx-h100, nodes: 64, network: {sharp: true}";
  EXPECT_NEAR(busiest(pod, "NIC", all_reduce, Algorithm::collnet), 1.0 / 8, exactly);
  EXPECT_NEAR(busiest(pod, "leaf uplinks", all_reduce, Algorithm::collnet), 1.0 / 8, exactly);
  EXPECT_EQ(busiest(four_nodes, "leaf uplinks", all_reduce, Algorithm::collnet), 0);
}

TEST(LogarithmicAlgorithms, SendAsMuchAsARing) {
  const std::string one_each = "node: dgx-h100, gpus_per_node: 1, nodes: ";
  EXPECT_NEAR(busiest(one_each + "11", "NIC", all_gather, Algorithm::pat), 10.0 / 11, exactly);
  EXPECT_NEAR(busiest(one_each + "16", "NIC", all_reduce, Algorithm::halving_doubling), 30.0 / 16, exactly);
  const Collective small{all_reduce, kibibyte, Algorithm::halving_doubling};
  EXPECT_LT(lone_time_on(one_each + "256", small),
            lone_time_on(one_each + "256", {all_reduce, kibibyte, Algorithm::ring}) / 10);
}

TEST(Hierarchical, SendsEachGpusShareRoundTheNodes) {
  EXPECT_NEAR(busiest(four_nodes, "NIC", all_reduce, Algorithm::hierarchical), 2 * 3.0 / 4 / 8, exactly);
  EXPECT_NEAR(busiest(four_nodes, "NVLink", all_reduce, Algorithm::hierarchical), 2 * 7.0 / 8, exactly);
}

TEST(AllToAll, CountedByCutsEqualsTheSumOfItsSends) {
  const std::string tapered = "pxn: false, nodes_per_leaf: 2, nodes_per_pod: 4";
  for (const std::string& cluster : {
           "node: dgx-h100, nodes: 7, network: {" + tapered + "}",
           "node: dgx-1-v100, nodes: 7, network: {topology: fat-tree, " + tapered + "}",
           "node: aws-p5, nodes: 7, nvlink_domain: 24, network: {topology: fat-tree, " + tapered + "}",
           "node: dgx-h100, nodes: 7, nvlink_domain: 24, network: {" + tapered + "}",
           "groups: [{node: pcie-a100-8, nodes: 3}, {node: dgx-2, nodes: 2}], network: {" + tapered + "}",
       }) {
    const Fabric fabric = fabric_from(cluster);
    TrafficPlanner planner(fabric);
    std::vector<Rank> ranks = first_ranks(fabric.rank_count());
    std::erase_if(ranks, [](Rank rank) { return rank % 5 == 2; });
    std::map<LinkId, double> expected;
    const Bytes message = huge / static_cast<double>(ranks.size());
    for (const Rank from : ranks) {
      for (const Rank to : ranks) {
        const std::vector<Rank> pair{from, to};
        const Group group = Group(pair).first(from == to ? 1 : 2);
        for (const auto& [link, bytes] : link_bytes(planner, group, planner.traffic(group, {send, message}))) {
          expected[link] += bytes;
        }
      }
    }
    auto counted = link_bytes(planner, ranks, planner.traffic(ranks, {all_to_all, huge}));
    EXPECT_EQ(counted.size(), expected.size()) << cluster;
    for (const auto& [link, bytes] : expected) {
      EXPECT_NEAR(counted[link] / bytes, 1, 1e-8) << cluster << ": " << fabric.link_name(link);
    }
  }
}

TEST(AllToAll, WithPxnLeavesALeafOnlyForOtherNodesLeaves) {
  EXPECT_EQ(busiest("node: dgx-h100, nodes: 32", "leaf uplinks", all_to_all, Algorithm::direct), 0);
  // 32 NICs of a leaf, each with half of its buffer for the other 32 nodes.
  EXPECT_NEAR(busiest("node: dgx-h100, nodes: 64", "leaf uplinks", all_to_all, Algorithm::direct), 16, 1e-6);
  // Without it, 32 NICs each have 7 of every 8 messages to the 31 other nodes for another rail.
  EXPECT_NEAR(
      busiest("node: dgx-h100, nodes: 32, network: {pxn: false}", "leaf uplinks", all_to_all, Algorithm::direct),
      32 * (7 * 31 / 256.0), 1e-6);
}

TEST(HostCopies, ShareASwitchsUplink) {
  const Seconds alone = lone_time_on("node: dgx-a100", {to_host, huge}, {0});
  const Fabric fabric = fabric_from("node: dgx-a100");
  EXPECT_NEAR(alone / (huge / fabric.capacity(fabric.wiring(0).route_to_host(0).front().link)), 1, 1e-6);
  EXPECT_NEAR(lone_time_on("node: dgx-a100", {from_host, huge}, {0, 1}) / alone, 2, 1e-6);
  EXPECT_NEAR(lone_time_on("node: dgx-a100", {from_host, huge}, {0, 2}) / alone, 1, 1e-6);
  EXPECT_NEAR(lone_time_on("node: {base: dgx-a100, nics: 0}, nodes: 2", {to_host, huge}, {0, 8}) / alone, 1, 1e-6);
}

}  // namespace
}  // namespace fabricsim
