#include <gmock/gmock.h>

#include <map>
#include <numeric>

#include "fabric/network/bisection.hpp"
#include "support/fabrics.hpp"

namespace fabricsim {
namespace {

Fabric tpu_slice(int x, int y, int z, const std::string& rest = "") {
  return fabric_from(
      fmt::format("base: tpu-v5p-pod, nodes: {}, network: {{dimensions: [{}, {}, {}]}}{}", x * y * z, x, y, z, rest));
}

std::map<std::string, double> named_loads(const Fabric& fabric, const Route& route) {
  std::map<std::string, double> loads;
  for (const LinkLoad& load : route) {
    loads[fabric.link_name(load.link)] += load.weight;
  }
  return loads;
}

double heaviest(const Fabric& fabric, const Route& route) {
  double most = 0;
  for (const auto& [name, weight] : named_loads(fabric, route)) {
    most = std::max(most, weight);
  }
  return most;
}

TEST(Torus, RoutesAlongEachAxisTheShorterWay) {
  const Fabric fabric = tpu_slice(4, 4, 1);
  Route route;
  fabric.topology().route(0, 3 + 4 * 2, 1, route);
  EXPECT_EQ(named_loads(fabric, route), (std::map<std::string, double>{{"node 0 -> node 3 along x", 1},
                                                                       {"node 3 -> node 7 along y", 0.5},
                                                                       {"node 7 -> node 11 along y", 0.5},
                                                                       {"node 3 -> node 15 along y", 0.5},
                                                                       {"node 15 -> node 11 along y", 0.5}}));
}

TEST(Torus, RoutesRoundAFailedRouter) {
  const Fabric fabric = tpu_slice(5, 5, 1, ", degraded: [{leaf: 1, speed: 0}]");
  for (const auto& [to, hops] : {std::pair{2, 3U}, {6, 2U}}) {  // the long way round, and y before x
    Route route;
    fabric.topology().route(0, to, 1, route);
    EXPECT_EQ(route.size(), hops);
    EXPECT_TRUE(std::ranges::all_of(route, [&](LinkLoad load) { return fabric.capacity(load.link) > Bandwidth{}; }));
  }
}

TEST(Torus, AnAllToAllLoadsItsLongestAxisAsTheTextbookSays) {
  // Of each byte that every node sends, k / 8 cross each link of a ring of k (Dally and Towles, 2004).
  const Fabric fabric = tpu_slice(4, 4, 8);
  std::vector<Endpoint> endpoints;
  endpoints.reserve(128);
  for (int node = 0; node < 128; ++node) {
    endpoints.push_back({node, node, 1, 1});
  }
  Route loads;
  fabric.topology().all_to_all(endpoints, 1.0 / 128, loads);
  EXPECT_NEAR(heaviest(fabric, loads), 8 / 8.0, 1e-12);
}

TEST(Torus, ARingUsesEveryLinkOfTheAxesThatItSpans) {
  const Fabric fabric = tpu_slice(4, 4, 8);
  const auto load_of_first = [&](int count) {
    std::vector<int> nodes(count);
    std::iota(nodes.begin(), nodes.end(), 0);
    Route loads;
    return fabric.topology().ring(nodes, 1, loads) ? heaviest(fabric, loads) : 0;
  };
  EXPECT_NEAR(load_of_first(128), 1 / 6.0, 1e-12);
  EXPECT_NEAR(load_of_first(16), 1 / 4.0, 1e-12);
  EXPECT_NEAR(load_of_first(4), 1 / 2.0, 1e-12);
  EXPECT_NEAR(load_of_first(64), 2 / 6.0, 1e-12);  // half of z does not wrap around, and so has half of the rate
  Route loads;
  EXPECT_FALSE(fabric.topology().ring(std::array{0, 5}, 1, loads));
}

TEST(Torus, OfATpuPodHasItsPublishedLinks) {
  const Fabric pod = fabric_from("base: tpu-v5p-pod");
  const Inventory parts = inventory_of(pod);
  EXPECT_EQ(parts.switches(), 0);
  EXPECT_EQ(parts.switch_cables(), 3 * 8960);
  // 96 optical links leave each of the 140 cubes (arXiv 2304.01433).
  EXPECT_EQ(std::ranges::find(parts.cable_lots, false, &CableLot::is_copper)->count, 140 * 96 / 2);
  EXPECT_NEAR(in_gb_per_s(bisection_of(pod)), 2 * 16 * 20 * 90, 1e-6);
  EXPECT_DOUBLE_EQ(in_gb_per_s(pod.capacity(pod.nic_links({0, 0}).out)), 540);
}

TEST(Torus, IsNearToACubeByDefault) {
  const auto dimensions = [](int nodes) {
    return with_defaults(cluster_from(fmt::format("node: dgx-h100, nodes: {}, network: {{topology: torus}}", nodes)))
        .network.dimensions;
  };
  EXPECT_THAT(dimensions(2048), testing::ElementsAre(8, 16, 16));
  EXPECT_THAT(dimensions(7), testing::ElementsAre(1, 1, 7));
  EXPECT_THAT(fabric_from("base: tpu-v5p-pod, nodes: 64").topology().cautions(),
              testing::ElementsAre(testing::HasSubstr("only the first 64")));
}

}  // namespace
}  // namespace fabricsim
