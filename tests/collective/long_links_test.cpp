#include <fmt/core.h>
#include <gmock/gmock.h>

#include "collective/lone.hpp"
#include "fabric/network/inventory.hpp"

namespace fabricsim {
namespace {

constexpr Bytes long_message = 8 * gibibyte;
constexpr Collective long_sum{Operation::all_reduce, long_message};

std::string in_sites(int count, const std::string& more = "", int nodes_each = 4) {
  return fmt::format("node: dgx-h100, nodes: {}, sites: {{count: {}, bandwidth: 400 Gb/s{}}}", count * nodes_each,
                     count, more);
}

/// The most bytes on any one long link, over the size.
double long_bytes(const std::string& cluster, const Collective& collective) {
  const Fabric fabric = fabric_from(cluster);
  TrafficPlanner planner(fabric);
  const std::vector<Rank> ranks = first_ranks(fabric.rank_count());
  double most = 0;
  for (const auto& [link, bytes] : link_bytes(planner, ranks, planner.traffic(ranks, collective))) {
    most = fabric.healthy_link(link).kind == LinkKind::long_link ? std::max(most, bytes) : most;
  }
  return most / collective.size.value();
}

TEST(Sites, ASumOverTwoTakesOneCrossingAndTheTimeWithinOne) {
  const Seconds crossing = long_message / (50 * gigabyte_per_second);
  const Seconds within =
      lone_time_on("node: dgx-h100, nodes: 4", {Operation::all_reduce, long_message, Algorithm::ring});
  const Seconds time = lone_time_on(in_sites(2), long_sum);
  EXPECT_GE(time, crossing);
  EXPECT_NEAR(time / (crossing + within), 1, 0.05);
}

TEST(Sites, EachLongLinkCarriesItsShareOfTheBuffer) {
  for (const int sites : {2, 3, 4}) {
    EXPECT_NEAR(long_bytes(in_sites(sites), long_sum), 2.0 / sites, 1e-6);
    EXPECT_NEAR(long_bytes(in_sites(sites), {Operation::all_gather, long_message}), 1.0 / sites, 1e-6);
  }
  EXPECT_NEAR(long_bytes(in_sites(2), {Operation::all_reduce, long_message, Algorithm::ring, Protocol::simple}),
              2.0 * 63 / 64, 1e-6);
}

TEST(Sites, RanksWithinOneAreAsFastAsWithNoOther) {
  std::vector<Rank> second = first_ranks(64);
  second.erase(second.begin(), second.begin() + 32);
  for (const Operation operation : {Operation::all_reduce, Operation::all_to_all, Operation::broadcast}) {
    const Collective collective{operation, 64 * mebibyte};
    EXPECT_EQ(lone_time_on(in_sites(2, ", latency: 5 ms"), collective, second),
              lone_time_on("node: dgx-h100, nodes: 4", collective));
  }
}

TEST(Sites, TheRoutersOfToriCountOnFromSiteToSite) {
  const std::string tori =
      "node: dgx-h100, nodes: 8, sites: {count: 2, bandwidth: 400 Gb/s}, network: {topology: torus, dimensions: [2, "
      "2]}";
  const std::string slow = tori + ", degraded: [{leaf: 4, speed: 0.01}]";
  const Collective send{Operation::send, long_message};
  EXPECT_EQ(lone_time_on(slow, send, {0, 8}), lone_time_on(tori, send, {0, 8}));
  EXPECT_GT(lone_time_on(slow, send, {32, 40}), 10 * lone_time_on(tori, send, {32, 40}));
}

TEST(Sites, ASmallSumPaysTheDistanceTwiceHoweverManyNodesThereAre) {
  const Collective small{Operation::all_reduce, kibibyte};
  const Seconds added =
      lone_time_on(in_sites(2, ", latency: 5 ms", 32), small) - lone_time_on(in_sites(2, "", 32), small);
  EXPECT_NEAR(added / millisecond, 10, 0.01);
}

TEST(Sites, ASendMovesWhatIsInFlightOnceARoundTrip) {
  const Collective send{Operation::send, gibibyte};
  // 128 round trips of 10 ms, and the way there.
  EXPECT_NEAR(lone_time_on(in_sites(2, ", latency: 5 ms, in_flight: 8 MiB"), send, {0, 32}).value(), 1.285, 0.005);
  const Seconds unhindered = lone_time_on(in_sites(2, ", latency: 5 ms, in_flight: 1 GiB"), send, {0, 32});
  EXPECT_NEAR((unhindered - lone_time_on(in_sites(2), send, {0, 32})) / millisecond, 5, 0.01);
}

TEST(Sites, EveryGpuOfASumHasItsOwnDataInFlight) {
  // 32 GPUs move 1 MiB each in a round trip of 0.1 s.
  const Seconds time = lone_time_on(in_sites(2, ", latency: 50 ms, in_flight: 1 MiB"), long_sum);
  EXPECT_NEAR(time.value(), 256 * 0.1 + 0.1, 0.1);
}

TEST(Sites, TrafficToAnotherClimbsTheTaperOfItsOwn) {
  const std::string cluster =
      "node: dgx-h100, nodes: 8, sites: {count: 2, bandwidth: 100 Tb/s}, "
      "network: {topology: fat-tree, nodes_per_leaf: 2, oversubscription: 64}";
  // The uplinks of 16 NICs are a quarter of one.
  EXPECT_NEAR(lone_time_on(cluster, {Operation::send, long_message}, {0, 32}) /
                  lone_time_on(cluster, {Operation::send, long_message}, {0, 16}),
              1, 0.01);
}

TEST(Sites, EachHasItsOwnSwitchesAndLeavesCountOn) {
  EXPECT_EQ(inventory_of(fabric_from(in_sites(3, "", 64))).switches(),
            3 * inventory_of(fabric_from("node: dgx-h100, nodes: 64")).switches());
  const std::string cluster =
      in_sites(2) + ", network: {topology: fat-tree, nodes_per_leaf: 2}, degraded: [{speed: 0.01, leaf: ";
  const Collective send{Operation::send, gibibyte};
  EXPECT_GT(lone_time_on(cluster + "2}]", send, {32, 48}), 4 * lone_time_on(cluster + "2}]", send, {0, 16}));
  EXPECT_THAT(input_error_of([&] { fabric_from(cluster + "4}]"); }), testing::HasSubstr("cluster.degraded.0.leaf"));
}

TEST(Sites, NeedAnNvlinkDomainEach) {
  EXPECT_THAT(input_error_of([] { fabric_from("node: gb200-nvl72, nodes: 18, sites: {count: 2, bandwidth: 1 Tb/s}"); }),
              testing::HasSubstr("cluster.sites.count: is 2, but the cluster has only 1 NVLink domain"));
}

}  // namespace
}  // namespace fabricsim
