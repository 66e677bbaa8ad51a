#include <gmock/gmock.h>

#include <map>

#include "core/limits.hpp"
#include "fabric/network/bisection.hpp"
#include "support/fabrics.hpp"
#include "support/written_graphs.hpp"

namespace fabricsim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Two nodes of one NIC, on `left` and `right`.
Fabric joined_by(const std::string& links, const std::string& degraded = "") {
  return fabric_from(
      "node: {gpu: h100-sxm, gpus: 1, nics: 1}, nodes: 2, network: {topology: graph, links: [{from: node0.nic0, to: "
      "left}, {from: right, to: node1.nic0}, " +
      links + "]}, degraded: [" + degraded + "]");
}

std::map<std::string, double> way_across(const Fabric& fabric) {
  Route route;
  fabric.topology().route(fabric.topology().access_of({0, 0}), fabric.topology().access_of({1, 0}), 1, route);
  std::map<std::string, double> loads;
  for (const LinkLoad& load : route) {
    loads[fabric.link_name(load.link)] += load.weight;
  }
  return loads;
}

constexpr const char* two_ways_and_a_long_one =
    "{from: left, to: a, speed: 10 GB/s, count: 3}, {from: a, to: right, speed: 30 GB/s, latency: 1 ms}, "
    "{from: left, to: b, speed: 10 GB/s}, {from: b, to: right, speed: 10 GB/s}, "
    "{from: left, to: c, speed: 5 GB/s}, {from: c, to: d}, {from: d, to: right}";

TEST(Graph, SplitsTrafficOverTheShortestPathsByTheirRates) {
  const Fabric fabric = joined_by(two_ways_and_a_long_one);
  EXPECT_EQ(way_across(fabric),
            (std::map<std::string, double>{
                {"left -> a", 0.75}, {"a -> right", 0.75}, {"left -> b", 0.25}, {"b -> right", 0.25}}));
  const Way way = fabric.topology().longest_way(std::array{0, 1}, false);
  EXPECT_EQ(way.switches, 3);
  EXPECT_NEAR(way.latency / microsecond, 1000 + 3 * 0.45, 1e-9);
  EXPECT_DOUBLE_EQ(in_gb_per_s(bisection_of(fabric)), 30 + 10 + 5);
}

TEST(Graph, TakesALongerPathRoundFailedSwitches) {
  const Fabric fabric = joined_by(two_ways_and_a_long_one, "{spine: 0, speed: 0}, {spine: 1, speed: 0}");
  EXPECT_EQ(way_across(fabric), (std::map<std::string, double>{{"left -> c", 1}, {"c -> d", 1}, {"d -> right", 1}}));
}

TEST(Graph, OfAFatTreeHasTheBuiltInOnesLinksAndParts) {
  const std::string nodes = "node: dgx-h100, nodes: 16, network: {switch_ports: 16, ";
  const Fabric built_in = fabric_from(nodes + "topology: fat-tree, nodes_per_pod: 8, spine_oversubscription: 2}");
  const Fabric written =
      fabric_from(nodes + written_tree({.nodes = 16, .spines = 8, .nodes_per_pod = 8, .cores = 4}) + "}");
  EXPECT_EQ(written.link_count(), built_in.link_count());
  EXPECT_EQ(bisection_of(written), bisection_of(built_in));
  EXPECT_EQ(inventory_of(written).cables(), inventory_of(built_in).cables());
  EXPECT_EQ(inventory_of(written).switch_levels(), "16 leaf, 16 spine, 32 core");
  EXPECT_THAT(written.topology().cautions(), testing::IsEmpty());
}

TEST(Graph, MayJoinNicsWithNoSwitch) {
  const Fabric fabric = fabric_from(
      "node: {base: dgx-h100, nics: 2}, nodes: 2, network: {topology: graph, links: [{from: node0.nic0, to: "
      "node1.nic0}, {from: Node0.NIC1, to: node1.nic1}]}");
  EXPECT_TRUE(fabric.has_planes());
  EXPECT_EQ(inventory_of(fabric).switches(), 0);
  EXPECT_EQ(inventory_of(fabric).cables(), 2);
  EXPECT_DOUBLE_EQ(in_gb_per_s(bisection_of(fabric)), 100);
}

TEST(Graph, CautionsForLooseEnds) {
  EXPECT_THAT(joined_by("{from: left, to: right}, {from: left, to: rigth}").topology().cautions(),
              ElementsAre(HasSubstr("'rigth' leads nowhere")));
  EXPECT_THAT(joined_by("{from: left, to: right, count: 64}").topology().cautions(),
              ElementsAre(HasSubstr("'left' needs 65 ports")));
  const Fabric half = fabric_from("node: dgx-h100, nodes: 2, network: {" + written_tree({2, 4, 1, 2}) + "}");
  EXPECT_THAT(half.topology().cautions(), testing::Contains(HasSubstr("leaves out 8 NICs, such as node0.nic4")));
  EXPECT_EQ(half.capacity(half.nic_links({1, 7}).out), Bandwidth{});
}

TEST(Graph, HasLimits) {
  Cluster cluster = cluster_from("node: dgx-h100, network: {" + written_tree({}) + "}");
  for (int index = 0; index < limits::graph_switches; ++index) {
    cluster.network.links.push_back({"leaf0", std::to_string(index)});
  }
  EXPECT_THAT(input_error_of([&] { Fabric{cluster}; }), HasSubstr("limit of 4,096 switches"));
  cluster.network.links.resize(limits::graph_links + 1);
  EXPECT_THAT(input_error_of([&] { Fabric{cluster}; }), HasSubstr("limit of 65,536"));
}

}  // namespace
}  // namespace fabricsim
