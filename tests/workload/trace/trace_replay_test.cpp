#include <gmock/gmock.h>

#include <random>

#include "study/collective/collective_study.hpp"
#include "study/simulate.hpp"
#include "support/scenarios.hpp"
#include "support/traces.hpp"

namespace fabricsim {
namespace {

using testing::HasSubstr;
using RankPrograms = std::vector<std::vector<TestNode>>;

constexpr std::int64_t traced_bytes = 1 << 26;
constexpr const char* replay_cluster = "cluster: {node: dgx-h100, nodes: 2}\n";

Simulation replayed(const RankPrograms& ranks, const std::string& groups = "",
                    const std::vector<std::string>& settings = {}, Folding folding = Folding::folded) {
  const ScratchFolder folder;
  const std::string more = groups.empty() ? "" : "\nchakra_groups: " + folder.write("groups.json", groups);
  return simulate(scenario_from(replay_cluster + ("chakra: " + write_trace(folder, ranks)) + more, settings), folding);
}

double replayed_seconds(const RankPrograms& ranks, const std::string& groups = "",
                        const std::vector<std::string>& settings = {}) {
  return replayed(ranks, groups, settings).jobs.front().step_time.value();
}

std::string replay_error(const RankPrograms& ranks, const std::string& groups = "") {
  return input_error_of([&] { replayed(ranks, groups); });
}

double lone_seconds(Operation operation, double bytes, const std::vector<Rank>& ranks) {
  return run_collective(Fabric(scenario_from(replay_cluster).cluster), ranks, {operation}, {Bytes(bytes)})
      .results[0]
      .time.value();
}

TestNode all_reduce_node(std::uint64_t id, std::vector<std::uint64_t> after = {}, std::string group = "") {
  return collective_node(id, TraceCollective::all_reduce, traced_bytes, std::move(after), std::move(group));
}

TEST(TraceReplay, ACollectiveTakesAsLongAsTheEqualCall) {
  // comm_size is what a rank puts in: a shard for all-gather, and the whole buffer for the rest.
  const std::vector<std::tuple<TraceCollective, Operation, double>> cases{
      {TraceCollective::all_reduce, Operation::all_reduce, 1},
      {TraceCollective::all_gather, Operation::all_gather, 4},
      {TraceCollective::reduce_scatter, Operation::reduce_scatter, 1},
      {TraceCollective::all_to_all, Operation::all_to_all, 1},
      {TraceCollective::broadcast, Operation::broadcast, 1},
      {TraceCollective::reduce, Operation::reduce, 1}};
  for (const auto& [kind, operation, factor] : cases) {
    EXPECT_DOUBLE_EQ(replayed_seconds(RankPrograms(4, {collective_node(0, kind, traced_bytes)})),
                     lone_seconds(operation, factor * traced_bytes, {0, 1, 2, 3}))
        << name_of(kind);
  }
}

TEST(TraceReplay, ACollectiveWaitsForItsSlowestRankAndOverlapsWhatDoesNotNeedIt) {
  const double collective = lone_seconds(Operation::all_reduce, traced_bytes, {0, 1});
  const auto program = [](std::uint64_t first, std::uint64_t beside) {
    return std::vector{compute_node(1, first), all_reduce_node(2, {1}), compute_node(3, beside, {1})};
  };
  EXPECT_NEAR(replayed_seconds({program(1000, 1), program(3000, 1)}), 3e-3 + collective, 1e-12);
  EXPECT_NEAR(replayed_seconds({program(1000, 1), program(3000, 50'000)}), 53e-3, 1e-12);
}

TEST(TraceReplay, TheHostAndTheGpuEachDoOneThingAtATime) {
  TestNode first = compute_node(1, 400);
  TestNode second = compute_node(2, 400);
  EXPECT_NEAR(replayed_seconds({{first, second}}), 800e-6, 1e-12);
  first.numbers["is_cpu_op"] = 1;
  EXPECT_NEAR(replayed_seconds({{first, second}}), 400e-6, 1e-12);
  second.numbers["is_cpu_op"] = 1;
  EXPECT_NEAR(replayed_seconds({{first, second}}), 800e-6, 1e-12);
}

TEST(TraceReplay, ANodeWithNoDurationIsTimedOnTheClustersGpu) {
  const TestNode node{.type = 4, .numbers = {{"num_ops", 2'000'000'000'000}}};
  const double at_peak = 2e12 / 989e12;  // the H100's dense fp16 rate
  EXPECT_THAT(replayed_seconds({{node}}), testing::AllOf(testing::Gt(at_peak), testing::Lt(2 * at_peak)));
  EXPECT_GT(replayed_seconds({{node}}, "", {"cluster.node=dgx-a100"}), 2 * replayed_seconds({{node}}));
}

TEST(TraceReplay, ProcessGroupsRunApartAndEachInItsOwnOrder) {
  const std::vector one{all_reduce_node(1, {}, "1"), all_reduce_node(2, {}, "1")};
  const std::vector two{all_reduce_node(1, {}, "2")};
  EXPECT_NEAR(replayed_seconds({one, two, one, two}, R"({"1": [0, 2], "2": [1, 3]})"),
              2 * lone_seconds(Operation::all_reduce, traced_bytes, {0, 2}), 1e-12);
}

TEST(TraceReplay, ASendNeedsNoPostedReceiveAndHoldsWhatFollowsThatReceive) {
  const double send = lone_seconds(Operation::send, traced_bytes, {0, 1});
  EXPECT_NEAR(replayed_seconds({{compute_node(1, 1000), send_node(2, 1, traced_bytes, {1})},
                                {receive_node(1, 0), compute_node(2, 2000, {1})}}),
              3e-3 + send, 1e-12);
  const auto exchange = [](int peer) {
    return std::vector{send_node(1, peer, traced_bytes), receive_node(2, peer, {1})};
  };
  EXPECT_NEAR(replayed_seconds({exchange(1), exchange(0)}), send, 1e-12);
}

TEST(TraceReplay, ASendWithNoPeerKeepsItsRecordedTimeAndSaysSo) {
  const Simulation simulation = replayed({{{.type = 5, .micros = 70}}});
  EXPECT_NEAR(simulation.jobs[0].step_time.value(), 70e-6, 1e-12);
  EXPECT_THAT(simulation.cautions, testing::ElementsAre(HasSubstr("no peer")));
}

TEST(TraceReplay, WhatDoesNotMatchIsNamed) {
  const std::vector idle{compute_node(1, 1)};
  EXPECT_THAT(replay_error({{all_reduce_node(5)}, idle}), HasSubstr("node 5 ('op5') of rank 0 is unmatched: rank 1"));
  EXPECT_THAT(replay_error({{all_reduce_node(5)}, {collective_node(6, TraceCollective::all_gather, 8)}}),
              HasSubstr("all-gather in node 6 ('op6') of rank 1"));
  EXPECT_THAT(replay_error({{send_node(5, 1, 8)}, idle}), HasSubstr("rank 1 has no receive"));
  EXPECT_THAT(replay_error({idle, {receive_node(5, 0)}}), HasSubstr("rank 0 has no send"));
  EXPECT_THAT(replay_error({{send_node(5, 2, 8)}, idle}), HasSubstr("needs rank 2, which has no file"));
  EXPECT_THAT(replay_error({{all_reduce_node(5, {}, "9")}}), HasSubstr("chakra_groups"));
  EXPECT_THAT(replay_error({{all_reduce_node(5, {}, "9")}}, R"({"9": [0, 3]})"), HasSubstr("needs rank 3"));
  EXPECT_THAT(replay_error(RankPrograms(17, idle)), HasSubstr("cluster.nodes"));
  const auto waits_first = [](int peer) { return std::vector{receive_node(1, peer), send_node(2, peer, 8, {1})}; };
  EXPECT_THAT(replay_error({waits_first(1), waits_first(0)}),
              testing::AllOf(HasSubstr("cycle"), HasSubstr("node 2 ('op2') of rank 1")));
}

TEST(TraceReplay, FilesAreFoundByPrefixAndAMissingOneIsNamed) {
  const ScratchFolder folder;
  const std::string job = replay_cluster + ("chakra: " + write_trace(folder, RankPrograms(3, {all_reduce_node(1)})));
  EXPECT_EQ(simulate(scenario_from(job + ".2.et")).jobs[0].gpus, 3);
  EXPECT_THAT(input_error_of([&] { simulate(scenario_from(job + "\nmodel: gpt2")); }),
              HasSubstr("in place of a model"));
  std::filesystem::remove(folder.path("trace.1.et"));
  EXPECT_THAT(input_error_of([&] { scenario_from(job); }), HasSubstr("job.yaml:2: chakra: rank 1 is missing"));
  EXPECT_THAT(input_error_of([&] { scenario_from(job + "s"); }), HasSubstr("traces.0.et"));
}

TEST(TraceReplay, RandomTracesFoldExactlyAndTheirPartsSum) {
  std::mt19937 random(11);
  for (int trial = 0; trial < 10; ++trial) {
    RankPrograms ranks(9 + random() % 8, {compute_node(0, 1)});
    for (std::uint64_t id = 1; id < 20; ++id) {
      const auto kind = random() % 3;
      const auto shift = 1 + random() % 8;
      const auto count = static_cast<int>(ranks.size());
      for (int rank = 0; rank < count; ++rank) {
        const std::vector<std::uint64_t> after{random() % id};
        const int to = static_cast<int>(rank + shift) % count;
        ranks[rank].push_back(kind == 0
                                  ? compute_node(id, random() % 900, after)
                                  : (kind == 1 ? all_reduce_node(id, after) : send_node(id, to, traced_bytes, after)));
        if (kind == 2) {
          ranks[to].push_back(receive_node(100 + id, rank));
        }
      }
    }
    const JobResult job = replayed(ranks).jobs[0];
    EXPECT_NEAR(job.step_time / replayed(ranks, "", {}, Folding::exact).jobs[0].step_time, 1, 1e-9) << trial;
    Seconds parts;
    for (const PartTime& part : job.breakdown.parts) {
      parts += part.time;
    }
    EXPECT_NEAR(parts / job.step_time, 1, 1e-9) << trial;
  }
}

}  // namespace
}  // namespace fabricsim
