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

TEST(Inventory, ATaperSavesSpinesAndCables) {
  const Inventory parts = inventory_of(fabric_from("node: dgx-h100, nodes: 128, network: {oversubscription: 4}"));
  EXPECT_EQ(parts.switches_of(SwitchLevel::spine), 4);
  EXPECT_EQ(parts.switch_cables, 256);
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
