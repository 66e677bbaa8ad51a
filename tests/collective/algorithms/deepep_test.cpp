// DeepEP's kernels, against its own figures on H800s (deepseek-ai/DeepEP, docs/legacy.md).
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "collective/algorithms/algorithms.hpp"
#include "collective/lone.hpp"

namespace fabricsim {
namespace {

constexpr Bytes fp8_token{7168 + 7168.0 / 128 * 4};  // with its scales

std::string h800s(int gpus) { return fmt::format("node: hgx-h800, nodes: {}", gpus / 8); }

TEST(DeepEp, NormalDispatchReachesItsPublishedRates) {
  const Collective dispatch{Operation::all_to_all, 4096 * 8 * fp8_token, Algorithm::high_throughput};
  for (const auto& [gpus, published] : {std::pair(8, 153.0), {16, 43.0}, {32, 58.0}, {64, 51.0}}) {
    // It counts a token once for each node that gets it, or within one node for each GPU.
    const TokenCopies copies = token_copies({}, gpus, gpus / 8);
    const Bytes counted = 4096 * (gpus > 8 ? copies.islands : copies.gpus) * fp8_token;
    EXPECT_NEAR(in_gb_per_s(counted / lone_time_on(h800s(gpus), dispatch)) / published, 1, 0.05) << gpus;
  }
}

TEST(DeepEp, LowLatencyDispatchTakesItsPublishedTimes) {
  const Collective dispatch{Operation::all_to_all, 128 * 8 * fp8_token, Algorithm::low_latency};
  for (const auto& [gpus, published] : {std::pair(8, 77.0), {16, 118.0}, {64, 173.0}, {256, 194.0}}) {
    EXPECT_NEAR(lone_time_on(h800s(gpus), dispatch) / microsecond / published, 1, 0.1) << gpus;
  }
}

TEST(DeepEp, CopiesAreThoseOfTokensRoutedAtRandom) {
  std::mt19937 random(5);
  constexpr int tokens = 4000;
  TokenCopies counted{0, 0};
  for (int token = 0; token < tokens; ++token) {
    std::set<unsigned> gpus;
    std::set<unsigned> nodes;
    for (int expert = 0; expert < 6; ++expert) {
      const unsigned gpu = random() % 24;  // of the three nodes that its router chose
      gpus.insert(gpu);
      nodes.insert(gpu / 8);
    }
    counted.gpus += static_cast<double>(gpus.size()) / tokens;
    counted.islands += static_cast<double>(nodes.size()) / tokens;
  }
  EXPECT_NEAR(token_copies({6, 3}, 64, 8).gpus, counted.gpus, 0.04);
  EXPECT_NEAR(token_copies({6, 3}, 64, 8).islands, counted.islands, 0.03);
}

TEST(DeepEp, TakesItsOwnSmsAndFallsBackWhereItCannotRun) {
  const auto traffic_on = [](const std::string& cluster, Algorithm algorithm) {
    const Fabric fabric = fabric_from(cluster);
    const Collective tokens{
        .operation = Operation::all_to_all, .size = gibibyte, .algorithm = algorithm, .routing = TokenRouting{}};
    return TrafficPlanner(fabric).traffic(first_ranks(fabric.rank_count()), tokens);
  };
  EXPECT_EQ(traffic_on(h800s(16), Algorithm::automatic).algorithm, Algorithm::high_throughput);
  EXPECT_EQ(traffic_on(h800s(16), Algorithm::automatic).sms, 20);
  EXPECT_EQ(traffic_on(h800s(16), Algorithm::low_latency).sms, 0);
  const std::string sockets = h800s(16) + ", network: {kind: tcp}";
  EXPECT_EQ(traffic_on(sockets, Algorithm::automatic).algorithm, Algorithm::direct);
  EXPECT_THAT(input_error_of([&] { traffic_on(sockets, Algorithm::low_latency); }), testing::HasSubstr("RDMA"));
}

}  // namespace
}  // namespace fabricsim
