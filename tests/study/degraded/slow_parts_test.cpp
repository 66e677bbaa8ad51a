#include "study/degraded/slow_parts.hpp"

#include <gmock/gmock.h>

#include "fabric/ranks.hpp"
#include "study/search/plan.hpp"
#include "study/search/size.hpp"
#include "support/fabrics.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

using testing::Contains;
using testing::HasSubstr;

Scenario job_degraded_by(const std::string& parts, std::vector<std::string> settings = {}) {
  settings.push_back("cluster.degraded=[" + parts + "]");
  return scenario_from(R"(
cluster: {node: {base: dgx-h100, nic_speed: 100 Gb/s}, nodes: 4}
model: {base: llama-3-8b, layers: 4}
training: {sequence: 2048, global_batch: 48, tokens: 1B, parallel: {tensor: 4, pipeline: 2}}
)",
                       settings);
}

Seconds time_in(const JobResult& job, Part part) {
  const auto found = std::ranges::find(job.breakdown.parts, part, &PartTime::part);
  return found == job.breakdown.parts.end() ? Seconds() : found->time;
}

SlowPartsCost cost_of_parts(const Scenario& scenario, Simulation& simulation) {
  return charge_slow_parts(scenario, simulation, Folding::folded, {}).value();
}

std::vector<std::string> culprits_among(const std::string& parts) {
  const Scenario scenario = job_degraded_by(parts);
  Simulation simulation = simulate(scenario);
  std::vector<std::string> names;
  for (const Culprit& one : cost_of_parts(scenario, simulation).culprits) {
    names.push_back(one.kind + " " + std::to_string(one.index));
  }
  return names;
}

TEST(DegradedParts, TakeNodesAndLists) {
  const Fabric fabric = fabric_from(
      "node: dgx-h100, nodes: 4, degraded: [{node: \"1,3\", speed: 0.9}, {gpu: \"6-8\", speed: 0.5}, "
      "{nic: [2, 9], speed: 0.25}]");
  EXPECT_EQ(fabric.speed(5), 1);
  EXPECT_EQ(fabric.speed(7), 0.5);
  EXPECT_EQ(fabric.speed(8), 0.45);
  EXPECT_EQ(fabric.speed(15), 0.9);
  EXPECT_EQ(fabric.speed(16), 1);
  EXPECT_EQ(fabric.speed(31), 0.9);
  EXPECT_EQ(fabric.capacity(fabric.nic_links({1, 1}).out) / fabric.capacity(fabric.nic_links({1, 0}).out), 0.25);
}

TEST(DegradedParts, AreRefusedWithTheKeyAtFault) {
  for (const auto& [parts, message] : {std::pair{"{node: 4, speed: 0.5}", "cluster.degraded.0.node"},
                                       {"{gpu: 30-32, speed: 0.5}", "number 32"},
                                       {"{gpu: 1}", "cluster.degraded.0.speed: missing"},
                                       {"{speed: 0.5}", "exactly one of"},
                                       {"{gpu: 0-3, speed: 0.5}, {gpu: 3, speed: 0.6}", "same part as item 0"},
                                       {"{spread: 0.1}, {spread: 0.2}", "same part as item 0"},
                                       {"{nic: 1, speed: 0, spread: 0.1}", "cluster.degraded.0.spread"}}) {
    const std::string cluster = std::string("node: dgx-h100, nodes: 4, degraded: [") + parts + "]";
    EXPECT_THAT(input_error_of([&] { fabric_from(cluster); }), HasSubstr(message));
  }
}

/// Even draws from 0.8 to 1 have a mean of 0.9, which 4,096 of them meet to 0.001 (one standard error).
TEST(DegradedParts, ASpreadIsDrawnEvenlyByTheSeed) {
  const auto speeds = [](const std::string& seed) {
    const Fabric fabric(job_degraded_by("{spread: 0.2}", {"cluster.nodes=512", seed}).cluster);
    std::vector<double> found;
    std::ranges::transform(every_rank(fabric), std::back_inserter(found), [&](Rank one) { return fabric.speed(one); });
    return found;
  };
  const std::vector<double> drawn = speeds("seed=1");
  EXPECT_NEAR(std::accumulate(drawn.begin(), drawn.end(), 0.0) / 4096, 0.9, 0.003);
  EXPECT_NEAR(std::ranges::min(drawn), 0.8005, 0.0005);
  EXPECT_NEAR(std::ranges::max(drawn), 0.9995, 0.0005);
  EXPECT_EQ(drawn, speeds("seed=1"));
  EXPECT_NE(drawn, speeds("seed=2"));
}

TEST(DegradedParts, ASpreadWithNoSeedGivesTheMeanOfItsDraws) {
  const std::string job = "cluster: {node: dgx-h100, degraded: [{spread: 0.5}]}\ntasks: [{name: a, compute: 1 s}]\n";
  const JobResult mean = simulate(scenario_from(job)).jobs.front();
  const Scattering seen = mean.scattering.value_or(Scattering{});
  Seconds sum;
  for (int seed = 0; seed < seen.draws; ++seed) {
    sum += step_time_of(simulate(scenario_from(job, {"seed=" + std::to_string(seed)})));
  }
  EXPECT_NEAR(mean.step_time / (sum / seen.draws), 1, 1e-12);
  EXPECT_LT(seen.fastest, seen.slowest);
}

TEST(SlowParts, ASlowGpuIsChargedAsSuchAndNotAsLongerPasses) {
  const JobResult healthy = simulate(job_degraded_by("")).jobs.front();
  const Scenario scenario = job_degraded_by("{gpu: 21, speed: 0.5}");
  Simulation simulation = simulate(scenario);
  const SlowPartsCost cost = cost_of_parts(scenario, simulation);
  const JobResult& job = simulation.jobs.front();
  EXPECT_EQ(cost.healthy_step, healthy.step_time);
  EXPECT_GT(job.step_time, 1.2 * healthy.step_time);
  EXPECT_EQ(time_in(job, Part::forward), time_in(healthy, Part::forward));
  EXPECT_EQ(time_in(job, Part::backward), time_in(healthy, Part::backward));
  EXPECT_EQ(time_in(job, Part::stragglers), job.step_time - healthy.step_time);
}

TEST(SlowParts, TheFewThatMatterAreNamed) {
  using Names = std::vector<std::string>;
  EXPECT_EQ(culprits_among("{gpu: 0-15, speed: 0.97}, {gpu: 21, speed: 0.4}, {nic: 3, speed: 0.99}"), Names{"gpu 21"});
  EXPECT_EQ(culprits_among("{gpu: 2, speed: 0.99}, {nic: 9, speed: 0.05}, {nic: 30, speed: 0.9}"), Names{"nic 9"});
  EXPECT_EQ(culprits_among("{gpu: 2, speed: 0.99}, {nvlink: 26, speed: 0.02}"), Names{"nvlink 26"});
  EXPECT_EQ(culprits_among("{node: 3, speed: 0.5}, {gpu: 2, speed: 0.99}"), Names{"node 3"});
}

TEST(SlowParts, OneThatTheJobDoesNotUseCostsNothing) {
  const Scenario scenario = job_degraded_by("{node: 3, speed: 0.5}", {"training.parallel.data=3"});
  Simulation simulation = simulate(scenario);
  const SlowPartsCost cost = cost_of_parts(scenario, simulation);
  EXPECT_NEAR(cost.step / cost.healthy_step, 1, 1e-9);
  EXPECT_TRUE(cost.culprits.empty());
}

TEST(FailedGpu, TakesItsNodeOutOfAPlanAndNothingElse) {
  const Scenario failed = job_degraded_by("{gpu: 3, speed: 0}");
  const Plan planned = plan(failed, {}, 1, Workers(1));
  const JobResult& best = planned.rows.at(0);
  const JobResult on_three = plan(job_degraded_by("", {"cluster.nodes=3"}), {}, 1, Workers(1)).rows.at(0);
  EXPECT_EQ(best.gpus, 24);
  EXPECT_EQ(planned.cluster_gpus, 24);
  EXPECT_NEAR(best.step_time / on_three.step_time, 1, 1e-9);
  EXPECT_THAT(best.training.value().cautions, Contains("Node 0 has a failed GPU, and is left out."));

  Scenario pasted = failed;
  pasted.workload.training = best.training.value().training;
  EXPECT_EQ(step_time_of(simulate(pasted)), best.step_time);
  EXPECT_THAT(input_error_of([&] { simulate(failed); }), HasSubstr("GPU 3 has failed"));
  EXPECT_THAT(input_error_of([] { plan(job_degraded_by("{node: 0-3, speed: 0}"), {}, 1, Workers(1)); }),
              HasSubstr("every node has a failed GPU"));
}

TEST(FailedGpu, TakesItsNodeOutOfASize) {
  const auto choice = [](const std::string& parts, Seconds deadline) {
    return size_cluster(job_degraded_by(parts), {.deadline = deadline, .most_gpus = 32}, {}, Workers(1)).choice.value();
  };
  const Seconds deadline = 0.7 * choice("", 100 * day).run.value().time;
  const Campaign healthy = choice("", deadline);
  const Campaign failed = choice("{gpu: 3, speed: 0}, {gpu: 31, speed: 0}", deadline);
  EXPECT_EQ(healthy.upkeep.nodes, 2);
  EXPECT_EQ(failed.upkeep.nodes, 3);
  EXPECT_NEAR(failed.job.step_time / healthy.job.step_time, 1, 1e-9);
}

}  // namespace
}  // namespace fabricsim
