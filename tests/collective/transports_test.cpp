// Networks, hosts and libraries unlike an InfiniBand DGX, against what was measured on them.
#include <gmock/gmock.h>

#include "collective/lone.hpp"
#include "engine/engine.hpp"

namespace fabricsim {
namespace {

std::string polaris(int nodes, const std::string& kind) {
  return fmt::format("node: polaris, nodes: {}, network: {{kind: {}, topology: dragonfly}}", nodes, kind);
}

TEST(Tcp, IsBoundByTheHostsThreadsWhateverTheNics) {
  const Collective gather{Operation::all_gather, gibibyte};
  // 3.2 GB/s on Polaris (argonne-lcf/alcf-nccl-tests), and as much on Azure's H100s.
  for (const std::string node : {"polaris", "dgx-h100", "{base: dgx-h100, nics: 1, nic_speed: 45 Gb/s}"}) {
    EXPECT_NEAR(bus_bandwidth_on("nodes: 2, network: {kind: tcp}, node: " + node, gather), 3.2, 0.2) << node;
  }
  EXPECT_NEAR(bus_bandwidth_on("node: dgx-h100, nodes: 2, network: {kind: tcp, threads: 2}", gather), 6.4, 0.4);
  EXPECT_NEAR(
      bus_bandwidth_on("node: {base: dgx-h100, nics: 1, nic_speed: 10 Gb/s}, nodes: 2, network: {kind: tcp}", gather),
      1.175, 0.01);
}

TEST(Tcp, AGpusCollectivesShareItsThread) {
  const Fabric fabric = fabric_from("node: dgx-h100, nodes: 3, network: {kind: tcp}");
  const auto time_of = [&](const std::vector<Rank>& senders) {
    TaskGraph graph;
    Rank receiver = 0;
    for (const Rank sender : senders) {
      const TeamId team = graph.add_team({"pair", {sender, receiver += 8}, 2});
      graph.add_task(graph.add_work({"send", team, Part::communication, Collective{Operation::send, gibibyte}}));
    }
    return run_graph(fabric, graph).end;
  };
  EXPECT_NEAR(time_of({0, 0}) / time_of({0, 1}), 2, 0.02);
}

TEST(Slingshot, FollowsPolarisUpTo540Nodes) {
  struct Measured {
    int nodes;
    Operation operation;
    Bytes size;
    double microseconds;
  };
  using enum Operation;
  // argonne-lcf/alcf-nccl-tests
  for (const Measured& run : std::vector<Measured>{{8, all_reduce, gibibyte, 57600},
                                                   {8, all_to_all, gibibyte, 199300},
                                                   {256, all_gather, 64 * kibibyte, 8200},
                                                   {256, all_to_all, 4 * mebibyte, 11035},
                                                   {540, all_gather, mebibyte, 17491},
                                                   {540, all_gather, gibibyte, 94100}}) {
    const Seconds time = lone_time_on(polaris(run.nodes, "slingshot"), {run.operation, run.size});
    EXPECT_NEAR(time / microsecond / run.microseconds, 1, 0.12) << run.nodes << " " << name_of(run.operation);
  }
}

TEST(Scale, ARingsStepsGrowLongerAndAnAllToAllLosesRate) {
  const auto step_of = [](int nodes) {
    return lone_time_on(polaris(nodes, "slingshot"), {Operation::all_gather, kibibyte}) / (4 * nodes - 1);
  };
  EXPECT_GT(step_of(256), 1.5 * step_of(8));
  const auto nic_rate = [](int nodes) {
    const double bus =
        bus_bandwidth_on(fmt::format("node: dgx-b200, nodes: {}", nodes), {Operation::all_to_all, 64 * gibibyte});
    return bus * (8 * nodes - 8) / (8 * nodes - 1);
  };
  EXPECT_NEAR(nic_rate(31) / nic_rate(2), 25.1 / 26.9, 0.05);  // mghpcc/aicr-benchmarks
}

TEST(Racks, FollowCoreweavesNvl72s) {
  for (const auto& [nodes, size, gb_per_s] : {std::tuple(18, 8, 835), {36, 16, 811}, {360, 16, 406}, {360, 1, 219}}) {
    EXPECT_NEAR(
        bus_bandwidth_on(fmt::format("node: gb200-nvl72, nodes: {}", nodes), {.size = size * gibibyte}) / gb_per_s, 1,
        0.12)
        << nodes;
  }
}

TEST(Rccl, FollowsEightMi300xs) {
  EXPECT_NEAR(lone_time_on("node: mi300x-8", {.size = 4 * kibibyte}) / microsecond, 14, 1);
  EXPECT_NEAR(bus_bandwidth_on("node: mi300x-8", {.size = 8 * gibibyte}), 316, 6);
  // Between nodes its rings still pass through the mesh, which is slower than eight NICs.
  EXPECT_NEAR(bus_bandwidth_on("node: mi300x-8, nodes: 4", {.size = 8 * gibibyte}), 316, 15);
}

TEST(Pcie, PeerToPeerThroughTheRootComplexReplacesStaging) {
  const auto rate_at = [](const std::string& level) {
    return bus_bandwidth_on("node: {gpu: rtx-pro-6000, interconnect: pcie-switch, pcie: {peer_level: " + level + "}}",
                            {.size = 8 * gibibyte});
  };
  EXPECT_NEAR(rate_at("SYS"), 46, 2);
  EXPECT_LT(rate_at("PHB"), 30);  // the two switches are on two sockets
}

TEST(Pcie, GpusThatStageThroughOneSocketShareItsMemory) {
  // Four RTX PRO 6000s on one socket reach 13.1 GB/s (mghpcc/aicr-benchmarks), and each byte crosses memory twice.
  const std::string node = "node: {gpu: rtx-pro-6000, gpus: 8, pcie: {host_memory: 105 GB/s}}";
  for (const Operation operation : {Operation::all_reduce, Operation::all_to_all, Operation::send_recv}) {
    EXPECT_NEAR(bus_bandwidth_on(node + ", gpus_per_node: 4", {operation, 8 * gibibyte}), 13.1, 0.1);
  }
}

TEST(Tree, OfTwoLoneGpusFillsTheirNics) {
  // NVIDIA/nccl-tests#232
  EXPECT_NEAR(bus_bandwidth_on("node: dgx-h100, nodes: 2, gpus_per_node: 1",
                               {Operation::all_reduce, 16 * gibibyte, Algorithm::tree}),
              49, 1.5);
}

TEST(Library, HasTheFiguresOfNccl) {
  EXPECT_EQ(cluster_from("node: dgx-b200").library.simple.tree.pcie, 4 * microsecond);  // src/graph/tuning.cc
  const auto sms_on = [](int nodes) {
    const Fabric fabric = fabric_from(fmt::format("node: dgx-b200, nodes: {}", nodes));
    return TrafficPlanner(fabric).traffic(first_ranks(8 * nodes), {.size = gibibyte}).sms;
  };
  EXPECT_EQ(sms_on(1), 24);  // src/transport/nvls.cc
  EXPECT_EQ(sms_on(2), 32);
}

TEST(Site, MayStateItsOwnEfficiency) {
  EXPECT_NEAR(bus_bandwidth_on("node: dgx-a100, nodes: 4, network: {efficiency: 0.5}", {.size = 64 * gibibyte}), 100,
              0.5);
}

}  // namespace
}  // namespace fabricsim
