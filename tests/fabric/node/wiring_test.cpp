#include <gmock/gmock.h>

#include "fabric/dominance.hpp"
#include "support/fabrics.hpp"

namespace fabricsim {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;
using testing::UnorderedElementsAre;

std::vector<std::string> names_along(const Fabric& fabric, const Route& route) {
  std::vector<std::string> names;
  for (const LinkLoad& load : route) {
    names.push_back(fabric.link_name(load.link));
  }
  return names;
}

Bandwidth first_port_rate(const Fabric& fabric) { return fabric.healthy_link(fabric.wiring(0).port_out(0)).line_rate; }

TEST(Nvlink, CubeMeshesAreThePublishedMatrices) {
  const NvlinkMatrix volta{{0, 1, 1, 2, 2, 0, 0, 0}, {1, 0, 2, 1, 0, 2, 0, 0}, {1, 2, 0, 2, 0, 0, 1, 0},
                           {2, 1, 2, 0, 0, 0, 0, 1}, {2, 0, 0, 0, 0, 1, 1, 2}, {0, 2, 0, 0, 1, 0, 2, 1},
                           {0, 0, 1, 0, 1, 2, 0, 2}, {0, 0, 0, 1, 2, 1, 2, 0}};
  EXPECT_EQ(direct_links(fabric_from("node: dgx-1-v100").wiring(0).node()), volta);
  NvlinkMatrix pascal = volta;
  for (auto& row : pascal) {
    std::ranges::replace(row, 2, 1);
  }
  EXPECT_EQ(direct_links(fabric_from("node: dgx-1-p100").wiring(0).node()), pascal);
}

TEST(Nvlink, SwitchChipsTogetherGiveEachGpuItsPortsOnce) {
  EXPECT_DOUBLE_EQ(in_gb_per_s(first_port_rate(fabric_from("node: dgx-2"))), 150);
  EXPECT_DOUBLE_EQ(in_gb_per_s(first_port_rate(fabric_from("node: dgx-a100"))), 300);
  EXPECT_DOUBLE_EQ(in_gb_per_s(first_port_rate(fabric_from("node: dgx-h100"))), 450);
  EXPECT_DOUBLE_EQ(in_gb_per_s(first_port_rate(fabric_from("node: dgx-b200"))), 900);
}

TEST(Nvlink, APresetTakesTheLinksOfItsGpu) {
  const Fabric fabric(scenario_from("cluster: {node: dgx-h100}", {"cluster.node.gpu=h800-sxm"}).cluster);
  EXPECT_DOUBLE_EQ(in_gb_per_s(first_port_rate(fabric)), 200);
}

TEST(Nvlink, ACapSumsBothDirectionsAndNeverRaisesARate) {
  EXPECT_DOUBLE_EQ(in_gb_per_s(first_port_rate(fabric_from("node: dgx-h100, nvlink_cap: 400 GB/s"))), 200);
  EXPECT_DOUBLE_EQ(in_gb_per_s(first_port_rate(fabric_from("node: dgx-a100, nvlink_cap: 900 GB/s"))), 300);
  const Fabric mesh = fabric_from("node: dgx-1-v100, nvlink_cap: 150 GB/s");
  Bandwidth total;
  for (const LinkId link : mesh.wiring(0).nvlinks_of(0)) {
    total += mesh.healthy_link(link).line_rate;
  }
  EXPECT_DOUBLE_EQ(in_gb_per_s(total), 150);
}

TEST(Routes, UnlinkedGpusOfADgx1GoThroughNeighboursOrTheHost) {
  const Fabric fabric = fabric_from("node: dgx-1-v100");
  EXPECT_THAT(names_along(fabric, fabric.wiring(0).relayed_route(0, 5)),
              UnorderedElementsAre("node 0 GPU 0 -> GPU 1", "node 0 GPU 1 -> GPU 5", "node 0 GPU 0 -> GPU 4",
                                   "node 0 GPU 4 -> GPU 5"));
  EXPECT_THAT(names_along(fabric, fabric.wiring(0).peer_route(0, 5)), Contains("node 0 CPU 0 -> CPU 1"));
}

TEST(Routes, PeersStayUnderTheirSwitchUnlessPeerAccessIsOff) {
  const Fabric direct = fabric_from("node: pcie-a100-8");
  EXPECT_THAT(names_along(direct, direct.wiring(0).peer_route(0, 1)),
              ElementsAre("node 0 GPU 0 -> PCIe switch 0", "node 0 PCIe switch 0 -> GPU 1"));
  const Fabric staged = fabric_from("node: {base: pcie-a100-8, pcie: {peer_to_peer: false}}");
  EXPECT_THAT(names_along(staged, staged.wiring(0).peer_route(0, 1)), Contains("node 0 CPU 0 -> memory"));
}

TEST(Routes, ANicIsReachedThroughHostMemoryOnlyWithoutGpudirect) {
  const auto to_nic = [](const std::string& cluster, int nic) {
    const Fabric fabric = fabric_from(cluster);
    return names_along(fabric, fabric.wiring(0).route_to_nic(0, nic));
  };
  const std::string memory = "node 0 CPU 0 -> memory";
  EXPECT_THAT(to_nic("node: dgx-h100", 0), ElementsAre("node 0 GPU 0 -> PCIe switch 0", "node 0 NIC 0 -> leaf"));
  EXPECT_THAT(to_nic("node: gb200-nvl72", 0), Not(Contains(memory)));
  EXPECT_THAT(to_nic("node: dgx-h100", 1), Contains(memory));
  EXPECT_THAT(to_nic("node: dgx-h100, network: {gpudirect: false}", 0), Contains(memory));
  EXPECT_THAT(to_nic("node: {base: dgx-h100, confidential: true}", 0), Contains(memory));
}

TEST(Routes, FollowATreeThatTheUserWrites) {
  const Fabric fabric = fabric_from(
      "node: {gpu: l4, gpus: 4, pcie: {switches: [{socket: 0}, {switch: 0}], nics: [{socket: 1}],"
      " gpus: [{switch: 1}, {switch: 1}, {switch: 0}, {socket: 0, lanes: 8}]}}");
  const PcieTree& tree = fabric.wiring(0).pcie();
  EXPECT_EQ(tree.distance(tree.gpu(0), tree.gpu(1)), PcieDistance::one_switch);
  EXPECT_EQ(tree.distance(tree.gpu(0), tree.gpu(2)), PcieDistance::switches);
  EXPECT_EQ(tree.distance(tree.gpu(0), tree.gpu(3)), PcieDistance::one_socket);
  EXPECT_EQ(tree.distance(tree.gpu(0), tree.nic(0)), PcieDistance::across_sockets);
  EXPECT_DOUBLE_EQ(fabric.capacity(tree.up(tree.gpu(0))) / fabric.capacity(tree.up(tree.gpu(3))), 2);
}

TEST(Routes, ToTheHostUseNvlinkWhereTheCpuHasIt) {
  const auto host_rate = [](const std::string& node) {
    const Fabric fabric = fabric_from("node: " + node);
    return in_gb_per_s(fabric.healthy_link(fabric.wiring(0).route_to_host(0).front().link).line_rate);
  };
  EXPECT_DOUBLE_EQ(host_rate("dgx-h100"), 63);
  EXPECT_DOUBLE_EQ(host_rate("power8-p100"), 40);  // two links of 20
  EXPECT_DOUBLE_EQ(host_rate("gh200-quad"), 450);
}

TEST(Nics, AreDealtToTheNearestGpus) {
  const auto nics_of = [](int nics) {
    return fabric_from("node: {base: dgx-a100, nics: " + std::to_string(nics) + "}").variants().front().nics;
  };
  EXPECT_EQ(nics_of(8), (NicAssignment{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}}));
  EXPECT_EQ(nics_of(4), (NicAssignment{{0}, {0}, {1}, {1}, {2}, {2}, {3}, {3}}));
  EXPECT_EQ(nics_of(2), (NicAssignment{{0}, {0}, {0}, {0}, {1}, {1}, {1}, {1}}));
  EXPECT_THAT(nics_of(16)[7], ElementsAre(14, 15));
}

TEST(CanFill, UplinksOnlyWhenTaperedHashedOrDegraded) {
  const auto first_leaf_fills = [](const std::string& rest) {
    const Fabric fabric = fabric_from("node: dgx-h100, nodes: 64, " + rest);
    return fabric.can_fill(fabric.topology().links().first_link());
  };
  EXPECT_FALSE(first_leaf_fills("degraded: [{nic: 0, speed: 0.5}, {leaf: 1, speed: 0.5}]"));
  EXPECT_TRUE(first_leaf_fills("network: {oversubscription: 1.5}"));
  EXPECT_TRUE(first_leaf_fills("network: {routing: ecmp}"));
  EXPECT_TRUE(first_leaf_fills("degraded: [{leaf: 0, speed: 0.9}]"));
}

TEST(CanFill, ALinkInSeriesGivesWayOnlyIfTheOtherCarriesAllItsTraffic) {
  const auto link = [](double rate) { return Link{.capacity = Bandwidth(rate)}; };
  Dominance dominance({link(10), link(20), link(20), link(10)});
  dominance.add({{0, 1}, {1, 1}, {2, 1}, {3, 1}});
  dominance.add({{2, 1}});
  EXPECT_FALSE(dominance.is_dominated(0));
  EXPECT_TRUE(dominance.is_dominated(1));
  EXPECT_FALSE(dominance.is_dominated(2));
  EXPECT_TRUE(dominance.is_dominated(3));  // of two twins, one stays
}

}  // namespace
}  // namespace fabricsim
