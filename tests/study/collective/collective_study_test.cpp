#include "study/collective/collective_study.hpp"

#include <gmock/gmock.h>

#include "fabric/ranks.hpp"
#include "support/fabrics.hpp"
#include "support/msccl_files.hpp"

namespace fabricsim {
namespace {

TimedCollective timed_on(const std::string& cluster, const Collective& collective) {
  return run_collective(fabric_from(cluster), {}, collective, {collective.size}).results.front();
}

TimedCollective own_timed_on(const std::string& cluster, const std::string& text, Bytes size,
                             Folding folding = Folding::folded) {
  const Fabric fabric = fabric_from(cluster);
  return run_own_algorithm(fabric, every_rank(fabric), msccl::parse_program(text, "a.xml"), {size}, folding)
      .results.front();
}

TEST(CollectiveRange, OfStagedGpusHoldsTheSlowestHostAndTheFastest) {
  for (const std::string node : {"rtx-4090-4", "{gpu: rtx-pro-6000, gpus: 4}"}) {
    const TimedCollective result = timed_on("node: " + node, {Operation::all_reduce, 8 * gibibyte});
    EXPECT_NEAR(in_gb_per_s(result.bus_bandwidth * (result.time / result.range.high)), 12.3, 0.3)
        << node;  // 12.6 on Rome
    EXPECT_NEAR(in_gb_per_s(result.bus_bandwidth * (result.time / result.range.low)), 36, 1) << node;
  }
  const TimedCollective rome =
      timed_on("node: {base: rtx-4090-4, pcie: {staging_rate: 12.6 GB/s}}", {Operation::all_reduce, 8 * gibibyte});
  EXPECT_NEAR(in_gb_per_s(rome.bus_bandwidth), 12.6, 0.05);
  EXPECT_LT(rome.range.high / rome.range.low, 1.5);
}

TEST(CollectiveRange, IsWideWhereLatencyRulesAndNarrowWhereTheLinksDo) {
  const auto width = [](const std::string& cluster, Bytes size) {
    const TimedCollective result = timed_on(cluster, {.size = size});
    EXPECT_LT(result.range.low, result.time);
    EXPECT_GT(result.range.high, result.time);
    return result.range.high / result.range.low;
  };
  EXPECT_LT(width("node: dgx-h100", 8 * gibibyte), 1.15);
  EXPECT_GT(width("node: dgx-h100", kibibyte), 1.5);
  EXPECT_GT(width("node: dgx-h100, nodes: 4", kibibyte), width("node: dgx-h100", kibibyte));
}

TEST(CollectiveRange, OfAHashedRingHoldsItsDraws) {
  // Each of two leaves throws two flows at its two uplinks. In one draw of four both part, and in the others two meet.
  const std::string tree =
      "node: {base: dgx-h100, nics: 2}, nodes: 2, network: {kind: roce, topology: fat-tree, nodes_per_leaf: 1";
  const Collective ring{Operation::all_reduce, 64 * gibibyte, Algorithm::ring};
  const TimedCollective even = timed_on(tree + "}", ring);
  const TimedCollective hashed = timed_on(tree + ", routing: ecmp, flows_per_nic: 1}", ring);
  EXPECT_EQ(even.without_collisions, std::nullopt);
  EXPECT_NEAR(hashed.without_collisions.value() / even.time, 1, 1e-6);
  EXPECT_NEAR(hashed.time / even.time, 1.75, 0.15);
  EXPECT_NEAR(hashed.range.low / even.time, 1, 0.05);
  EXPECT_NEAR(hashed.range.high / even.time, 2.1, 0.1);
}

TEST(BetterChoice, IsWhatForcingItGives) {
  // NCCL's model knows nothing of Slingshot's slow short messages, and keeps to LL.
  const std::string alps = "node: gh200-quad, nodes: 8, network: {kind: slingshot}";
  const TimedCollective chosen = timed_on(alps, {.size = 128 * kibibyte});
  EXPECT_EQ(chosen.traffic.protocol, Protocol::ll);
  EXPECT_LT(chosen.fastest.time, 0.85 * chosen.time);
  const TimedCollective forced =
      timed_on(alps, {Operation::all_reduce, 128 * kibibyte, chosen.fastest.algorithm, chosen.fastest.protocol});
  EXPECT_NEAR(forced.time / chosen.fastest.time, 1, 1e-9);
  EXPECT_NEAR(timed_on(alps + ", library: {tuner: null}", {.size = 128 * kibibyte}).time / forced.time, 1, 1e-9);
}

TEST(OwnAlgorithm, ARingOverSlowNicsTakesTheBuiltInRingsTime) {
  const std::string cluster = "node: {base: dgx-h100, nic_speed: 10 Gb/s}, nodes: 4, gpus_per_node: 1";
  const TimedCollective result = own_timed_on(cluster, msccl_ring_all_gather(4, 4), 4 * gibibyte);
  const auto ring = std::ranges::find(result.built_in, Algorithm::ring, &Alternative::algorithm);
  // Its messages are sends, which leave gaps.
  const double gaps = cluster_from(cluster).links.networks.at("infiniband").send_efficiency;
  EXPECT_NEAR(result.time * gaps / ring->time, 1, 0.02);
  EXPECT_EQ(fabric_from(cluster).link_kind(result.full_link.value()), "NIC");
}

TEST(OwnAlgorithm, IsBoundByItsThreadBlocksUntilThereAreEnough) {
  const std::string cluster = "node: dgx-h100, gpus_per_node: 4";
  const Bandwidth channel = cluster_from(cluster).library.kernels_on("hopper").channel_rate;
  // Each block copies its own chunk and sends three.
  const TimedCollective few = own_timed_on(cluster, msccl_ring_all_gather(4, 2), 8 * gibibyte);
  EXPECT_NEAR(few.time / (4 * gibibyte / channel), 1, 0.01);
  EXPECT_EQ(few.traffic.sms, 2);
  const TimedCollective many = own_timed_on(cluster, msccl_ring_all_gather(4, 64), 8 * gibibyte);
  EXPECT_THAT(in_gb_per_s(many.bus_bandwidth), testing::AllOf(testing::Gt(300), testing::Lt(0.816 * 450)));
  EXPECT_NEAR(own_timed_on(cluster, msccl_ring_all_gather(4, 64), 8 * gibibyte, Folding::exact).time / many.time, 1,
              1e-6);
}

TEST(OwnAlgorithm, AChainIsPipelined) {
  const auto time_of = [](int gpus) {
    return own_timed_on(fmt::format("node: {{base: dgx-h100, nic_speed: 1 Gb/s}}, nodes: {}, gpus_per_node: 1", gpus),
                        msccl_chain_broadcast(gpus), gibibyte)
        .time;
  };
  EXPECT_LT(time_of(6) / time_of(2), 1.15);  // five times, were each to wait for the whole buffer
}

TEST(OwnAlgorithm, NeedsAsManyGpusAsItWasWrittenFor) {
  EXPECT_THAT(input_error_of([] { own_timed_on("node: hgx-a100-4", msccl_ring_all_gather(8, 1), mebibyte); }),
              testing::HasSubstr("a.xml: ngpus: is 8, but the run has 4 GPUs"));
}

}  // namespace
}  // namespace fabricsim
