#include "fabric/network/inventory.hpp"

#include <gmock/gmock.h>

#include "fabric/network/bisection.hpp"
#include "support/fabrics.hpp"

namespace fabricsim {
namespace {

double bisection_gb_per_s(const std::string& cluster) { return in_gb_per_s(bisection_of(fabric_from(cluster))); }

TEST(Inventory, TwoLevelsJoin1024Gpus) {
  // 1,024 NICs take 32 ports of each leaf, and 1,024 uplinks all 64 of each spine.
  const Inventory parts = inventory_of(fabric_from("node: dgx-h100, nodes: 128"));
  EXPECT_EQ(parts.switches_of(SwitchLevel::leaf), 32);
  EXPECT_EQ(parts.switches_of(SwitchLevel::spine), 16);
  EXPECT_EQ(parts.switches_of(SwitchLevel::core), 0);
  EXPECT_EQ(parts.cables(), 2048);
  EXPECT_EQ(parts.nvswitch_chips, 512);
}

TEST(Inventory, AFullFatTreeHasTheTextbookCounts) {
  // Three levels of k ports join k^3 / 4 hosts with 5 k^2 / 4 switches (Al-Fares and others, 2008).
  const Fabric fabric = fabric_from("node: dgx-h100, nodes: 8192, network: {topology: fat-tree}");
  EXPECT_THAT(fabric.topology().description(), testing::StartsWith(" in 3 levels"));
  EXPECT_EQ(inventory_of(fabric).switches(), 5 * 64 * 64 / 4);
  EXPECT_EQ(inventory_of(fabric).cables(), 3 * 65536);
  EXPECT_THAT(fabric_from("node: dgx-h100, nodes: 256").topology().description(), testing::StartsWith(" in 2 levels"));
  EXPECT_THAT(fabric_from("node: dgx-h100, nodes: 257").topology().description(), testing::StartsWith(" in 3 levels"));
  EXPECT_THAT(fabric_from("node: dgx-h100, nodes: 8193").topology().description(), testing::StartsWith(" in 4 levels"));
}

TEST(Inventory, OfDeepSeeksNetworksIsItsTable) {
  // arXiv 2505.09343, table 3, on switches of 64 ports. Its links are those between switches.
  const auto counts = [](const std::string& cluster) {
    const Inventory parts = inventory_of(fabric_from(cluster));
    return std::array{parts.nics(), parts.switches(), parts.switch_cables()};
  };
  using testing::ElementsAre;
  EXPECT_THAT(counts("node: hgx-h800, nodes: 256, network: {topology: fat-tree}"), ElementsAre(2048, 96, 2048));
  EXPECT_THAT(counts("base: deepseek-multi-plane"), ElementsAre(16'384, 768, 16'384));
  EXPECT_THAT(counts("node: hgx-h800, nodes: 8192, network: {topology: fat-tree}"), ElementsAre(65'536, 5120, 131'072));
  // Its 511 groups have 512 global ports each.
  EXPECT_THAT(counts("node: hgx-h800, nodes: 32704, network: {topology: dragonfly}"),
              ElementsAre(261'632, 16'352, 384'272));
}

TEST(Inventory, OfFrontierAndHpnIsAsPublished) {
  const Fabric frontier = fabric_from("base: frontier");
  const Inventory groups = inventory_of(frontier);
  EXPECT_EQ(groups.switches(), 2368);
  EXPECT_EQ(std::ranges::find(groups.cable_lots, "group to group", &CableLot::between)->count, 10'804);
  const Inventory pod = inventory_of(fabric_from("base: alibaba-hpn"));
  EXPECT_EQ(pod.switch_levels(), "240 leaf, 120 spine, 0 core");
  EXPECT_EQ(pod.switch_cables(), 14'400);
  EXPECT_EQ(pod.cables() - pod.switch_cables(), 2 * 15'360);
}

TEST(Inventory, OfAFourthLevelAndOfDragonflyPlus) {
  // A tree of L levels of k ports joins n = 2 (k / 2)^L hosts with (2 L - 1) n / k switches.
  const Inventory tree = inventory_of(fabric_from("node: {gpu: l4, gpus: 1}, nodes: 512, network: {switch_ports: 8}"));
  EXPECT_EQ(tree.switches(), 7 * 512 / 8);
  EXPECT_EQ(tree.switch_cables(), 3 * 512);
  // Four groups of 32 leaves and 32 spines. A global link has an end in two of them.
  const Inventory groups = inventory_of(fabric_from("node: dgx-h100, nodes: 512, network: {topology: dragonfly-plus}"));
  EXPECT_EQ(groups.switch_levels(), "128 leaf, 128 spine, 0 core");
  EXPECT_EQ(groups.switch_cables(), 4096 + 4096 / 2);
}

TEST(Inventory, ATaperSavesSpinesAndCables) {
  const Inventory parts = inventory_of(fabric_from("node: dgx-h100, nodes: 128, network: {oversubscription: 4}"));
  EXPECT_EQ(parts.switches_of(SwitchLevel::spine), 4);
  EXPECT_EQ(parts.switch_cables(), 256);
}

TEST(Inventory, SmallClustersNeedLittle) {
  EXPECT_EQ(inventory_of(fabric_from("node: dgx-h100")).switches(), 0);
  const Inventory parts = inventory_of(fabric_from("node: dgx-h100, nodes: 4, network: {topology: single-switch}"));
  EXPECT_EQ(parts.switches(), 1);
  EXPECT_EQ(parts.cables(), 32);
}

TEST(Inventory, CountsTheChipsOfNvlinkDomains) {
  EXPECT_EQ(inventory_of(fabric_from("node: gb200-nvl72, nodes: 18")).nvswitch_chips, 18);
  // Four in each node, and 72 uplinks a node on chips of 64 ports.
  EXPECT_EQ(inventory_of(fabric_from("base: h100-nvlink-256")).nvswitch_chips, 128 + 36);
}

TEST(Bisection, OfNvlinkIsNvidiasFigure) {
  EXPECT_DOUBLE_EQ(2 * bisection_gb_per_s("base: h100-nvlink-256"), 57'600);
  EXPECT_DOUBLE_EQ(2 * bisection_gb_per_s("node: dgx-h100"), 3'600);
  EXPECT_DOUBLE_EQ(2 * bisection_gb_per_s("node: dgx-2"), 2'400);
  EXPECT_DOUBLE_EQ(bisection_gb_per_s("base: nvl72"), 36 * 900);
  EXPECT_DOUBLE_EQ(bisection_gb_per_s("node: dgx-1-v100"), 6 * 25);
}

TEST(Bisection, OfANetworkIsHalfOfItsNicsOverTheTaper) {
  const std::string pod = "node: dgx-h100, nodes: 128";
  EXPECT_DOUBLE_EQ(bisection_gb_per_s(pod), 512 * 50);
  EXPECT_DOUBLE_EQ(bisection_gb_per_s(pod + ", network: {oversubscription: 4}"), 512 * 50 / 4.0);
  EXPECT_DOUBLE_EQ(bisection_gb_per_s(pod + ", gpus_per_node: 2"), 128 * 50);
  EXPECT_DOUBLE_EQ(bisection_gb_per_s(pod + ", degraded: [{leaf: 0, speed: 0.5}]"), 496 * 50);
  EXPECT_DOUBLE_EQ(bisection_gb_per_s(pod + ", network: {nodes_per_pod: 64, spine_oversubscription: 2}"), 256 * 50);
}

TEST(Bisection, OfAPcieNodeIsItsNarrowestLink) {
  EXPECT_DOUBLE_EQ(bisection_gb_per_s("node: {base: pcie-a100-8, pcie: {socket_link: 20 GB/s}}"), 20);
  EXPECT_EQ(bisection_gb_per_s("node: {gpu: l4, gpus: 1}"), 0);
}

}  // namespace
}  // namespace fabricsim
