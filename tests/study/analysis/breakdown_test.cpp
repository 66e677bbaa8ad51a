#include "study/analysis/breakdown.hpp"

#include <gmock/gmock.h>

#include "study/simulate.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

double seconds_in(const Breakdown& breakdown, Part part) {
  const auto found = std::find_if(breakdown.parts.begin(), breakdown.parts.end(),
                                  [&](const PartTime& one) { return one.part == part; });
  return found == breakdown.parts.end() ? 0 : found->time.value();
}

TEST(Breakdown, AStageWaitsThroughTheBubbleAndTheSend) {
  const Fabric fabric(scenario_from("cluster: dgx-h100").cluster);
  TaskGraph graph;
  const std::vector<TeamId> stages{graph.add_team({"first", {0}}), graph.add_team({"second", {1}})};
  const TaskId forward = graph.add_task(graph.add_work({"forward", stages[0], Part::forward, Compute{{millisecond}}}));
  const TaskId send =
      graph.add_task(graph.add_work({"send", graph.add_team({"pair", {0, 1}, 2}), Part::pipeline_communication,
                                     Collective{Operation::send, mebibyte}}),
                     {forward});
  graph.add_task(graph.add_work({"backward", stages[1], Part::backward, Compute{{3 * millisecond}}}), {send});

  const Timeline timeline = run_graph(fabric, graph);
  const Breakdown breakdown = breakdown_of(graph, timeline, {0, graph.task_count()}, stages);
  EXPECT_EQ(breakdown.rank, 1);
  EXPECT_NEAR(seconds_in(breakdown, Part::pipeline_bubble), 1e-3, 1e-12);
  EXPECT_NEAR(seconds_in(breakdown, Part::backward), 3e-3, 1e-12);
  EXPECT_NEAR(seconds_in(breakdown, Part::pipeline_communication), timeline.end.value() - 4e-3, 1e-12);
}

TEST(Breakdown, WhatACollectiveSlowsAGemmByIsItsOwnPart) {
  const Fabric fabric(scenario_from("cluster: {node: dgx-h100, degraded: [{gpu: 0, speed: 0.5}]}").cluster);
  TaskGraph graph;
  const TeamId stage = graph.add_team({"stage", {0}});
  graph.add_task(graph.add_work({"gemm", stage, Part::forward, Compute{{50 * millisecond}}}));
  const TaskId gather = graph.add_task(graph.add_work(
      {"gather", graph.add_team({"pair", {0, 1}, 2}), Part::tensor_communication, Collective{.size = gibibyte}}));

  const Timeline timeline = run_graph(fabric, graph);
  // While the collective runs, the GEMM goes without its share of the 132 SMs.
  const double lost = timeline.spans_of(gather)[0].end.value() * timeline.lanes[1][0].traffic.sms / 132;
  ASSERT_GT(lost, 1e-4);
  for (const std::vector<TeamId>& stages : {std::vector{stage}, {}}) {
    const Breakdown breakdown = breakdown_of(graph, timeline, {0, graph.task_count()}, stages);
    EXPECT_NEAR(seconds_in(breakdown, Part::overlapped_communication), lost, 1e-9);
    EXPECT_NEAR(breakdown.step_time.value(), 0.1 + lost, 1e-9);
    EXPECT_EQ(seconds_in(breakdown, Part::tensor_communication), 0);
  }
}

TEST(Breakdown, ThePassesOfAStepHoldNoneOfItsHiddenTraffic) {
  const auto breakdown_with = [](const std::string& cap) {
    return simulate(scenario_from("cluster: {node: dgx-h100, nvlink_cap: " + cap + R"(}
model: {base: llama-3-70b, layers: 4}
training: {framework: nemo, sequence: 8192, global_batch: 4, parallel: {tensor: 8}})"))
        .jobs.at(0)
        .breakdown;
  };
  const Breakdown usual = breakdown_with("900 GB/s");
  const Breakdown capped = breakdown_with("100 GB/s");
  EXPECT_GT(seconds_in(usual, Part::overlapped_communication), 0.01 * usual.step_time.value());
  for (const Part pass : {Part::forward, Part::backward}) {
    EXPECT_NEAR(seconds_in(capped, pass) / seconds_in(usual, pass), 1, 1e-6) << name_of(pass);
  }
}

TEST(Breakdown, SumsToTheStepTimeOfEveryExampleJob) {
  for (const std::string& name : test_catalog().names(job_catalog)) {
    const Scenario scenario = read_scenario(test_catalog(), name);
    for (const JobResult& job : scenario.workload.serving ? std::vector<JobResult>{} : simulate(scenario).jobs) {
      Seconds sum;
      for (const PartTime& part : job.breakdown.parts) {
        EXPECT_GT(part.time, Seconds{}) << name;
        sum += part.time;
      }
      EXPECT_NEAR(sum / job.step_time, 1, 1e-9) << name;
    }
  }
}

TEST(Bottleneck, NamesWhatTakesLongest) {
  const auto bottleneck = [](const std::vector<std::string>& settings) {
    return simulate(
               scenario_from("cluster: {node: dgx-h100, nodes: 2}\nmodel: llama-3-8b\ntraining: {global_batch: 16}",
                             settings))
        .jobs.at(0)
        .bottleneck;
  };
  EXPECT_THAT(bottleneck({}), testing::StartsWith("The step is bound by compute"));
  EXPECT_THAT(bottleneck({"cluster.node.nic_speed=1 Gb/s"}),
              testing::StartsWith("The step is bound by exposed data communication"));
  EXPECT_THAT(bottleneck({"cluster.degraded=[{gpu: 11, speed: 0.5}]"}),
              testing::HasSubstr("GPU 11 at 50.0% of full speed sets the pace"));
}

}  // namespace
}  // namespace fabricsim
