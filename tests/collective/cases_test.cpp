#include <gmock/gmock.h>

#include <cmath>

#include "collective/lone.hpp"
#include "engine/engine.hpp"

// What users compare, and what other simulators have got wrong.
namespace fabricsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr Collective reduce_1gib{Operation::all_reduce, gibibyte};
constexpr Collective reduce_8gib{Operation::all_reduce, 8 * gibibyte};
constexpr Collective send_1gib{Operation::send, gibibyte};
constexpr Collective exchange_1gib{Operation::all_to_all, gibibyte};

Collective by(Algorithm algorithm, Collective collective) {
  collective.algorithm = algorithm;
  return collective;
}

/// When the last ends, of copies that all start together.
Seconds time_together(const std::string& cluster, const Collective& collective,
                      const std::vector<std::vector<Rank>>& groups) {
  TaskGraph graph;
  for (const std::vector<Rank>& ranks : groups) {
    const TeamId team = graph.add_team({"group", ranks, static_cast<int>(ranks.size())});
    graph.add_task(graph.add_work({"work", team, Part::communication, collective}));
  }
  return run_graph(fabric_from(cluster), graph).end;
}

TEST(Generations, EachIsFasterThanTheLast) {
  Seconds last = day;
  for (const std::string node : {"pcie-a100-8", "dgx-1-v100", "dgx-a100", "dgx-h100", "dgx-b200", "rubin-nvl72"}) {
    const Seconds time = lone_time_on("node: " + node, reduce_1gib);
    EXPECT_LT(time, last) << node;
    last = time;
  }
}

TEST(Plateaus, AreThoseThatNcclTestsMeasure) {
  struct Plateau {
    const char* cluster;
    Algorithm algorithm;
    double gb_per_s;
  };
  using enum Algorithm;
  for (const Plateau& measured : std::vector<Plateau>{
           {"node: dgx-h100", ring, 367},                                     // stas00/ml-engineering
           {"node: dgx-h100", automatic, 480},                                // xxrjun/nccl-tests-cluster
           {"node: dgx-a100", automatic, 235},                                // microsoft/superbenchmark
           {"node: dgx-b200", automatic, 838},                                // stas00/ml-engineering
           {"node: dgx-2, gpus_per_node: 12", automatic, 124},                // wohlbier/nccl-tests
           {"node: dgx-h100, nodes: 10, gpus_per_node: 4", automatic, 196},   // xxrjun/nccl-tests-cluster
           {"node: aws-p5, nodes: 2, network: {kind: efa}", automatic, 479},  // aws-samples/awsome-distributed-training
       }) {
    EXPECT_NEAR(bus_bandwidth_on(measured.cluster, by(measured.algorithm, reduce_8gib)) / measured.gb_per_s, 1, 0.06)
        << measured.cluster;
  }
}

TEST(Tuner, ChoosesAsNcclIsSeenTo) {
  const auto choice = [](const std::string& cluster, Bytes size) {
    const Fabric fabric = fabric_from(cluster);
    const Traffic traffic = TrafficPlanner(fabric).traffic(first_ranks(fabric.rank_count()), {.size = size});
    return std::string(name_of(traffic.algorithm)) + " " + std::string(name_of(traffic.protocol));
  };
  EXPECT_EQ(choice("node: dgx-h200", 64 * kibibyte), "ring LL");
  EXPECT_EQ(choice("node: dgx-h200", mebibyte), "ring LL");
  EXPECT_EQ(choice("node: dgx-h200", 2 * mebibyte), "nvls Simple");
  EXPECT_EQ(choice("node: dgx-h200", gibibyte), "nvls Simple");
  EXPECT_EQ(choice("node: dgx-h200, gpus_per_node: 4", 8 * gibibyte), "ring Simple");
  EXPECT_EQ(choice("node: dgx-h200, nodes: 2", gibibyte), "nvls-tree Simple");
  EXPECT_EQ(choice("node: dgx-a100, nodes: 64", kibibyte), "tree LL");
}

TEST(Tuner, NamesWhatIsMissing) {
  const auto refusal = [](const std::string& cluster, const Collective& collective) {
    return input_error_of([&] { lone_time_on(cluster, collective); });
  };
  EXPECT_THAT(refusal("node: dgx-a100", by(Algorithm::nvls, reduce_1gib)),
              AllOf(HasSubstr("NVSwitch"), HasSubstr("a100")));
  EXPECT_THAT(refusal("node: dgx-h100, nodes: 2", by(Algorithm::collnet, reduce_1gib)), HasSubstr("network.sharp"));
  EXPECT_THAT(refusal("node: dgx-h100, nodes: 2", by(Algorithm::nvls, reduce_1gib)), HasSubstr("nvls-tree"));
  EXPECT_THAT(refusal("node: dgx-h100", by(Algorithm::tree, exchange_1gib)), HasSubstr("auto, direct"));
  EXPECT_THAT(refusal("node: dgx-1-p100", {.size = gibibyte, .protocol = Protocol::ll128}), HasSubstr("Volta"));
  EXPECT_THAT(refusal("node: pcie-a100-8", {.size = gibibyte, .protocol = Protocol::ll128}), HasSubstr("NVLink"));
  EXPECT_THAT(refusal("node: dgx-h100, nodes: 16385", by(Algorithm::pat, reduce_1gib)), HasSubstr("131,072 ranks"));
  EXPECT_THAT(refusal("node: dgx-h100", send_1gib), HasSubstr("two ranks"));
}

TEST(Kernels, InSwitchReductionTakesFewerSmsAndLessMemoryTraffic) {
  const Fabric fabric = fabric_from("node: dgx-h100");
  const Traffic ring = TrafficPlanner(fabric).traffic(first_ranks(8), by(Algorithm::ring, reduce_1gib));
  const Traffic nvls = TrafficPlanner(fabric).traffic(first_ranks(8), by(Algorithm::nvls, reduce_1gib));
  EXPECT_LT(nvls.sms, ring.sms);
  EXPECT_LT(nvls.dram_bytes, ring.dram_bytes);
}

TEST(Subgroups, TakeTheTimeOfTheirOwnGpus) {
  EXPECT_EQ(lone_time_on("node: dgx-h100, nodes: 2", reduce_1gib, {0, 1, 2, 3}),
            lone_time_on("node: dgx-h100, gpus_per_node: 4", reduce_1gib));
}

TEST(Contention, GroupsThatShareNoLinkAreEachAsFastAsAlone) {
  const std::string cluster = "node: dgx-h100, nodes: 2";
  EXPECT_NEAR(time_together(cluster, reduce_1gib, {{0, 8}, {1, 9}}) / lone_time_on(cluster, reduce_1gib, {0, 8}), 1,
              1e-9);
}

TEST(Contention, TwoSendsThroughOneNicEachTakeTwiceAsLong) {
  const std::string cluster = "node: {base: dgx-h100, nics: 4}, nodes: 2";
  EXPECT_NEAR(time_together(cluster, send_1gib, {{0, 8}, {1, 9}}) / lone_time_on(cluster, send_1gib, {0, 8}), 2, 0.01);
}

TEST(Caps, AnA100CappedAt400IsAnA800) {
  for (const Bytes size : {kibibyte, mebibyte, gibibyte}) {
    EXPECT_EQ(lone_time_on("node: dgx-a100, nvlink_cap: 400 GB/s", {.size = size}),
              lone_time_on("node: hgx-a800", {.size = size}));
  }
}

TEST(Networks, GpudirectSharpAndTaperActThroughTheirLinks) {
  const auto slowdown = [](const std::string& network, const Collective& collective) {
    const std::string pod = "node: dgx-h100, nodes: 128";
    return lone_time_on(pod + ", network: {" + network + "}", collective) / lone_time_on(pod, collective);
  };
  EXPECT_GT(slowdown("gpudirect: false", reduce_8gib), 1.4);
  EXPECT_LT(slowdown("sharp: true", reduce_8gib), 0.8);
  EXPECT_LT(slowdown("oversubscription: 4", reduce_8gib), 1.05);
  EXPECT_GT(slowdown("oversubscription: 4", exchange_1gib), 2.5);
  EXPECT_LT(slowdown("routing: ecmp", exchange_1gib), 1.15);  // its many flows even out
}

TEST(Networks, AnAllToAllOn2048RanksIsBoundByTheNarrowestCut) {
  // A leaf's 32 NICs send 7/8 of their buffers out of their 32 nodes, over the rate of 16.
  const Collective exchange{Operation::all_to_all, 1024 * gibibyte};
  const Cluster cluster = cluster_from("node: dgx-h100");
  const NetworkKind& kind = cluster.links.networks.at("infiniband");
  const double among_peers = std::pow(1 - cluster.library.sends.peer_loss, std::log2(255));
  const Bandwidth uplinks = 16 * 50 * gigabyte_per_second * kind.efficiency * kind.send_efficiency * among_peers;
  const Seconds time = lone_time_on("node: dgx-h100, nodes: 256, network: {oversubscription: 2}", exchange);
  EXPECT_NEAR(time / (32 * exchange.size * 7 / 8 / uplinks), 1, 1e-3);
}

TEST(Networks, VeryUnequalLatenciesGiveAnAnswer) {
  const Seconds time = time_together("node: dgx-h100, nodes: 2, network: {latency: 10 ms}",
                                     {Operation::all_reduce, kibibyte}, {first_ranks(16)});
  EXPECT_NEAR(time / (20 * millisecond), 1, 0.01);  // there and back
}

TEST(Degraded, ASlowLeafSlowsOnlyTrafficThatFillsItsUplinks) {
  const std::string healthy = "node: dgx-h100, nodes: 64";
  const std::string slow = healthy + ", degraded: [{leaf: 0, speed: 0.25}]";
  EXPECT_GT(lone_time_on(slow, exchange_1gib), 1.8 * lone_time_on(healthy, exchange_1gib));
  EXPECT_EQ(lone_time_on(slow, exchange_1gib, first_ranks(256)),
            lone_time_on(healthy, exchange_1gib, first_ranks(256)));
}

TEST(Degraded, OneSlowLinkSetsARingsPace) {
  const std::string healthy = "node: dgx-b200, nodes: 4, gpus_per_node: 4";
  const Collective ring = by(Algorithm::ring, reduce_8gib);
  EXPECT_NEAR(lone_time_on(healthy + ", degraded: [{nic: 3, speed: 0.5}]", ring) / lone_time_on(healthy, ring), 2,
              0.01);
  EXPECT_NEAR(
      lone_time_on("node: dgx-h100, degraded: [{nvlink: 3, speed: 0.5}]", ring) / lone_time_on("node: dgx-h100", ring),
      2, 0.05);
}

TEST(Degraded, TrafficGoesRoundAFailedNicOrLeaf) {
  const std::string healthy = "node: dgx-b200, nodes: 4, network: {nodes_per_leaf: 2}";
  const Collective ring = by(Algorithm::ring, reduce_8gib);
  for (const std::string part : {"nic: 3", "leaf: 3"}) {
    const std::string failed = join({healthy, ", degraded: [{speed: 0, ", part, "}]"}, "");
    EXPECT_NEAR(lone_time_on(failed, ring) / lone_time_on(healthy, ring), 8.0 / 7, 0.01) << part;
  }
  EXPECT_EQ(lone_time_on(healthy + ", degraded: [{speed: 0, leaf: 3}]", ring, first_ranks(16)),
            lone_time_on(healthy, ring, first_ranks(16)));
}

TEST(Degraded, TrafficThatChangesRailAvoidsAFailedLeafEvenBetweenNeighbours) {
  // All the nodes share their leaves, so only a change of rail needs uplinks. To it, the leaf's NICs are as good as
  // gone.
  const std::string pair = "node: dgx-h100, nodes: 2, network: {pxn: false}, degraded: ";
  for (const Operation operation : {Operation::send_recv, Operation::all_to_all}) {
    const Seconds without_nics =
        lone_time_on(pair + "[{nic: 0, speed: 0}, {nic: 8, speed: 0}]", {operation, 8 * gibibyte});
    EXPECT_NEAR(lone_time_on(pair + "[{leaf: 0, speed: 0}]", {operation, 8 * gibibyte}) / without_nics, 1, 0.01)
        << name_of(operation);
  }
}

TEST(Degraded, NoRouteNamesBothGpus) {
  const std::string two = "node: {base: dgx-h100, nics: 1}, nodes: 2";
  for (const std::string& cluster : {two + ", degraded: [{nic: 1, speed: 0}]",
                                     two + ", network: {nodes_per_leaf: 1}, degraded: [{leaf: 1, speed: 0}]",
                                     std::string("node: {base: dgx-h100, nics: 0}, nodes: 2")}) {
    for (const Collective& collective : {reduce_1gib, send_1gib, exchange_1gib}) {
      EXPECT_THAT(input_error_of([&] {
                    lone_time_on(cluster, collective, {2, 11});
                  }),
                  HasSubstr("no route between GPU 2 and GPU 11"));
    }
  }
  EXPECT_THAT(input_error_of([] { lone_time_on("node: dgx-h100, degraded: [{gpu: 3, speed: 0}]", reduce_1gib); }),
              HasSubstr("GPU 3 has failed"));
}

TEST(Confidential, ChargesOnlyTheLinksThatAreEncrypted) {
  const auto slowdown = [](const std::string& node, const Collective& collective, const std::vector<Rank>& ranks) {
    return lone_time_on("nodes: 2, node: {confidential: true, base: " + node + "}", collective, ranks) /
           lone_time_on("nodes: 2, node: " + node, collective, ranks);
  };
  const Collective ring = by(Algorithm::ring, reduce_8gib);
  EXPECT_EQ(slowdown("dgx-h100", ring, first_ranks(8)), 1);
  EXPECT_NEAR(slowdown("dgx-h100", {Operation::to_host, gibibyte}, {0}), 55.1 / 4, 0.1);
  EXPECT_NEAR(slowdown("dgx-h100", ring, {0, 8}), 48.75 / 4, 0.1);
  EXPECT_NEAR(slowdown("dgx-b200", ring, first_ranks(8)), 1 / 0.65, 0.1);
}

TEST(Shapes, AreEqualForTheRailsOfAClusterAndDifferWithTheirWidth) {
  const Fabric fabric = fabric_from("node: dgx-h100, nodes: 4, degraded: [{nic: 0, speed: 0.5}]");
  TrafficPlanner planner(fabric);
  const auto shape = [&](const std::vector<Rank>& ranks) { return planner.shape(ranks); };
  EXPECT_EQ(shape({0, 8}), shape({23, 31}));
  EXPECT_EQ(shape({0, 1}), shape({14, 15}));
  EXPECT_NE(shape({0, 8}), shape({0, 1}));
  EXPECT_NE(shape({0, 1, 8, 9}), shape({0, 8, 16, 24}));
}

}  // namespace
}  // namespace fabricsim
