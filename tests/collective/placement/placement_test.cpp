#include "collective/placement/placement.hpp"

#include <gmock/gmock.h>

#include "collective/lone.hpp"
#include "fabric/ranks.hpp"

namespace fabricsim {
namespace {

constexpr Collective large_ring{Operation::all_reduce, 16 * gibibyte, Algorithm::ring, Protocol::simple};

std::vector<Rank> ranks_on(const std::string& cluster, const std::vector<int>& nodes) {
  return ranks_of_nodes(fabric_from(cluster), nodes, "nodes");
}

TEST(Placement, ARingThatAlternatesBetweenTwoLeavesCrossesTheirUplinksFourTimes) {
  const std::string cluster =
      "node: dgx-h100, nodes: 8, network: {topology: fat-tree, nodes_per_leaf: 4, oversubscription: 8}";
  const Seconds in_order = lone_time_on(cluster, large_ring);
  EXPECT_NEAR(lone_time_on(cluster, large_ring, ranks_on(cluster, {0, 4, 1, 5, 2, 6, 3, 7})) / in_order, 4, 0.02);
  EXPECT_NEAR(lone_time_on(cluster, large_ring, ranks_on(cluster, {7, 5, 6, 4, 1, 0, 3, 2})) / in_order, 1, 1e-9);
}

TEST(Placement, TheNodesOfAnNvlinkDomainAreOneIslandWhereverTheyStandInTheGroup) {
  const std::string cluster = "node: gb200-nvl72, nodes: 4, nvlink_domain: 8";
  const Fabric fabric = fabric_from(cluster);
  const std::vector<Rank> ranks = ranks_on(cluster, {3, 0, 2, 1});
  Placement placement(fabric);
  placement.place(ranks);
  ASSERT_EQ(placement.islands().size(), 2);
  EXPECT_EQ(placement.islands()[0].hosts.front().node, 2);
  EXPECT_EQ(placement.islands()[0].ranks, 8);
}

TEST(Placement, ScatteringDealsWholeDomainsWithinEachSiteByTheSeed) {
  const auto nodes_for = [](const std::string& seed) {
    return placed_nodes(Fabric(scenario_from("{placement: scattered, cluster: {node: gb200-nvl72, nodes: 64, "
                                             "nvlink_domain: 8, sites: {count: 2, bandwidth: 1 Tb/s}}}",
                                             {"seed=" + seed})
                                   .cluster));
  };
  const std::vector<int> nodes = nodes_for("7");
  EXPECT_THAT(nodes, testing::UnorderedElementsAreArray(first_ranks(64)));
  for (std::size_t index = 0; index < nodes.size(); index += 2) {
    EXPECT_EQ(nodes[index + 1], nodes[index] + 1);
    EXPECT_EQ(nodes[index] / 32, index / 32);
  }
  EXPECT_EQ(nodes, nodes_for("7"));
  EXPECT_NE(nodes, nodes_for("8"));
}

}  // namespace
}  // namespace fabricsim
