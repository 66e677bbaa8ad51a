#include <gmock/gmock.h>

#include <map>
#include <set>

#include "fabric/network/bisection.hpp"
#include "scenario/keys/cluster_keys.hpp"
#include "support/fabrics.hpp"
#include "support/random_clusters.hpp"

namespace fabricsim {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Fabric hoppers(int nodes, const std::string& network, const std::string& degraded = "") {
  return fabric_from(
      fmt::format("node: dgx-h100, nodes: {}, network: {{{}}}, degraded: [{}]", nodes, network, degraded));
}

std::map<LinkId, double> summed(const Route& route) {
  std::map<LinkId, double> sums;
  for (const LinkLoad& load : route) {
    sums[load.link] += load.weight;
  }
  return sums;
}

/// NICs of one plane that failures have spared, in islands of one or two nodes.
std::vector<Endpoint> random_endpoints(std::mt19937& random, const Fabric& fabric) {
  const Topology& topology = fabric.topology();
  const bool has_pairs = random() % 2 == 1 && fabric.cluster().site_count() == 1;  // no island spans two sites
  const int island_nodes = has_pairs ? 2 : 1;
  std::vector<Endpoint> endpoints;
  for (int node = 0; node < fabric.node_count(); ++node) {
    for (int nic = 0; nic < fabric.wiring(fabric.place(node).kind).nics(); ++nic) {
      if (topology.plane_of(nic) == topology.plane_of(0) && topology.nic_share({node, nic}) == 1 && random() % 3 > 0) {
        endpoints.push_back({topology.access_of({node, nic}), node / island_nodes,
                             static_cast<double>(1 + random() % 4), static_cast<double>(1 + random() % 4)});
      }
    }
  }
  return endpoints;
}

TEST(Topologies, AnAllToAllLoadsTheLinksAsItsPairsDo) {
  std::set<NetworkTopology> seen;
  for (unsigned seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    const std::string text = random_cluster(random);
    const Fabric fabric = fabric_from(text);
    const std::vector<Endpoint> endpoints = random_endpoints(random, fabric);
    Route at_once;
    Route by_pairs;
    fabric.topology().all_to_all(endpoints, 0.5, at_once);
    for (const Endpoint& from : endpoints) {
      for (const Endpoint& to : endpoints) {
        if (from.island != to.island && from.access != to.access) {
          fabric.topology().route(from.access, to.access, 0.5 * from.sends * to.receives, by_pairs);
        }
      }
    }
    std::map<LinkId, double> expected = summed(by_pairs);
    std::map<LinkId, double> found = summed(at_once);
    for (LinkId link = fabric.topology().links().first_link(); link < fabric.link_count(); ++link) {
      // Between two groups alone, traffic also takes detours.
      if (fabric.healthy_link(link).kind != LinkKind::global_links) {
        EXPECT_NEAR(found[link], expected[link], 1e-9 * (1 + expected[link]))
            << fabric.link_name(link) << " of " << text;
      }
    }
    seen.insert(fabric.cluster().network.topology);
  }
  EXPECT_EQ(seen.size(), all_values<NetworkTopology>().size());
}

TEST(Topologies, NoPresetHasACaution) {
  for (const std::string& name : test_catalog().names(cluster_catalog)) {
    EXPECT_THAT(fabric_from("base: " + name).topology().cautions(), testing::IsEmpty()) << name;
  }
}

TEST(Topologies, ThatTheSwitchesCannotBuildSaySoWithTheLimit) {
  struct Case {
    int nodes;
    const char* network;
    const char* limit;
  };
  for (const Case& one : std::vector<Case>{
           {12'800, "topology: fat-tree, nodes_per_pod: 12800", "at most 256 nodes"},  // 64 leaves of 4
           {512, "topology: fat-tree, nodes_per_pod: 256", "at most 128 nodes"},       // half of the ports lead up
           {65'536, "topology: dragonfly", "at most 513 groups, or 32,832 nodes"},     // 32 routers of 16 global links
           {4096, "topology: dragonfly-plus, spine_oversubscription: 64", "at most 17 groups"},
           {256, "topology: dragonfly, nodes_per_pod: 128", "needs 95 ports"},  // 16 + 63 + 16
           {128, "nodes_per_leaf: 64, oversubscription: 3", "enough for 48 nodes"},
           {128, "spines_per_pod: 8", "needs 16 spines"},
           {9, "topology: single-switch", "needs 72 ports"}}) {
    EXPECT_THAT(hoppers(one.nodes, one.network).topology().cautions(),
                ElementsAre(AllOf(HasSubstr("No such network can be built"), HasSubstr(one.limit))))
        << one.network;
  }
}

TEST(Topologies, RefuseKeysThatDisagree) {
  for (const auto& [network, words] : std::vector<std::pair<std::string, std::string>>{
           {"planes: 3", "cluster.network.planes: a node's 8 NICs of 1 port cannot be spread evenly"},
           {"planes: 3, ports_per_nic: 2", "use 16"},
           {"dimensions: [2, 2]", "cluster.network.dimensions: has no meaning"},
           {"topology: torus, oversubscription: 2", "cluster.network.oversubscription: has no meaning"},
           {"topology: torus, dimensions: [4]", "two or three"},
           {"topology: torus, dimensions: [1, 3]", "holds 3 nodes"},
           {"topology: torus, dimensions: [2000, 2000, 2000]", "the limit"},
           {"topology: torus, sharp: true", "no switches"},
           {"topology: graph", "cluster.network.links: is missing"},
           {"uplink_speed: 1 Mb/s", "within 64 times"}}) {
    EXPECT_THAT(input_error_of([text = network] { hoppers(4, text); }), HasSubstr(words));
  }
  EXPECT_THAT(input_error_of([] { hoppers(128, "", "{spine: 16, speed: 0}"); }), HasSubstr("spines number 16"));
  EXPECT_THAT(input_error_of([] { hoppers(8, "topology: dragonfly", "{spine: 0, speed: 0}"); }), HasSubstr("number 0"));
}

TEST(Topologies, EachLevelHasItsTaper) {
  // Four levels of 8 ports: 4 NICs on a leaf, 16 in a pod, 64 in a zone.
  const auto bisection = [](const std::string& tapers) {
    return in_gb_per_s(
        bisection_of(fabric_from("node: {gpu: h100-sxm, gpus: 1, nics: 1}, nodes: 256, network: "
                                 "{topology: fat-tree, switch_ports: 8" +
                                 tapers + "}")));
  };
  EXPECT_DOUBLE_EQ(bisection(""), 128 * 50);
  EXPECT_DOUBLE_EQ(bisection(", core_oversubscription: 4"), 128 * 50 / 4.0);
  EXPECT_DOUBLE_EQ(bisection(", oversubscription: 2, spine_oversubscription: 2, core_oversubscription: 2"), 16 * 50);
  EXPECT_THAT(hoppers(64, "core_oversubscription: 2").topology().cautions(), ElementsAre(HasSubstr("no effect")));
}

TEST(Topologies, ASpineTakesItsShareOfItsPodsUplinks) {
  const auto bisection = [](int nodes, const std::string& network, const std::string& degraded) {
    return in_gb_per_s(bisection_of(hoppers(nodes, network, degraded)));
  };
  EXPECT_DOUBLE_EQ(bisection(128, "", "{spine: 3, speed: 0}, {spine: 4, speed: 0.5}"), 512 * 50 * 14.5 / 16);
  // Each of two groups has 32 spines, and each plane of the rail-only network two.
  EXPECT_DOUBLE_EQ(bisection(256, "topology: dragonfly-plus", "{spine: 40, speed: 0}"), 1024 * 50 * 31 / 32.0);
  const Fabric rails = hoppers(128, "topology: rail-only", "{spine: 2, speed: 0}, {spine: 3, speed: 0}");
  EXPECT_FALSE(rails.topology().is_cut_off({0, 0}));
  EXPECT_TRUE(rails.topology().is_cut_off({100, 1}));
}

TEST(Topologies, ANicWithTwoPortsOutlivesALeaf) {
  const Fabric fabric = hoppers(128, "planes: 2, ports_per_nic: 2", "{leaf: 0, speed: 0}");
  const auto rate = [&](Nic nic) { return fabric.capacity(fabric.nic_links(nic).out); };
  EXPECT_DOUBLE_EQ(rate({63, 0}) / rate({64, 0}), 0.5);
  EXPECT_EQ(rate({0, 1}), rate({64, 0}));
  Route route;
  fabric.topology().route(fabric.topology().access_of({0, 0}), fabric.topology().access_of({64, 0}), 1, route);
  ASSERT_EQ(route.size(), 2U);
  EXPECT_EQ(fabric.link_name(route[0].link), "leaf 1 -> spines");
  EXPECT_EQ(route[0].weight, 1);
}

TEST(Topologies, CountTheSwitchesOnTheWay) {
  const auto switches = [](const std::string& network, int other) {
    return hoppers(512, network).topology().longest_way(std::array{0, other}, false).switches;
  };
  EXPECT_EQ(switches("topology: fat-tree", 511), 5);
  EXPECT_EQ(switches("topology: rail-only", 511), 3);
  EXPECT_EQ(switches("topology: dragonfly-plus", 100), 3);
  EXPECT_EQ(switches("topology: dragonfly-plus", 511), 4);
  EXPECT_EQ(switches("topology: torus", 511), 4);  // one hop back along each axis
}

}  // namespace
}  // namespace fabricsim
