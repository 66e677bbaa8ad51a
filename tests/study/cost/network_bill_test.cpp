#include "study/cost/network_bill.hpp"

#include <gmock/gmock.h>

#include "support/fabrics.hpp"

namespace fabricsim {
namespace {

NetworkBill bill_of(const std::vector<std::string>& settings) {
  const Scenario scenario = scenario_from("cluster: {node: dgx-h100, nodes: 128}", settings);
  return network_bill(inventory_of(Fabric(scenario.cluster)), scenario.operations);
}

TEST(NetworkBill, AddsUpTheListedParts) {
  // 1,024 NICs, 48 switches of 64 ports, and 2,048 fibres with two transceivers each.
  const NetworkBill rails = bill_of({});
  EXPECT_DOUBLE_EQ(rails.usd, 1024 * 1499 + 48 * 64 * 1090 + 4096 * 659);
  EXPECT_NEAR(rails.power.value(), 1024 * 24.9 + 48 * 64 * 11.7 + 4096 * 9, 1e-6);
  // A leaf of four nodes stands beside them, so their cables are copper.
  EXPECT_DOUBLE_EQ(rails.usd - bill_of({"cluster.network.topology=fat-tree"}).usd, 1024 * (2 * 659 - 150));
}

TEST(NetworkBill, InterpolatesOtherSpeeds) {
  const auto nic_price = [](const std::string& speed) {
    return bill_of({"cluster.node.nic_speed=" + speed}).lines[0].each.usd;
  };
  EXPECT_DOUBLE_EQ(nic_price("200 Gb/s"), 1499 / 2.0);
  EXPECT_DOUBLE_EQ(nic_price("600 Gb/s"), (1499 + 2248) / 2.0);
  EXPECT_DOUBLE_EQ(nic_price("1600 Gb/s"), 2 * 2248);
}

TEST(NetworkBill, TakesTheUsersFigures) {
  const NetworkBill flat = bill_of({"prices={switch: 20000, cable: 500, nic: 1000}", "power.switch=1 kW"});
  EXPECT_DOUBLE_EQ(flat.usd, 48 * 20'000 + 2048 * 500 + 1024 * 1000);
  EXPECT_NEAR(flat.power.value(), 48'000 + 1024 * 24.9, 1e-6);
  EXPECT_DOUBLE_EQ(bill_of({}).usd - bill_of({"prices.parts.speeds.400g.transceiver.price=559"}).usd, 4096 * 100);
}

}  // namespace
}  // namespace fabricsim
