#include <gmock/gmock.h>

#include "study/degraded/slow_parts.hpp"
#include "support/irregular_jobs.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

/// A gain that is explained is one of timing alone, so it has to be rare and small, and to come from the links.
TEST(WorseHardware, GainsAtMostHalfAPercentUnlessTheReportSaysWhy) {
  std::mt19937 random(4);
  constexpr int jobs = 60;
  constexpr int cases_of_each = 5;
  int gains = 0;
  for (int trial = 0; trial < jobs; ++trial) {
    const std::string job = random_small_job(random);
    const Seconds healthy = step_time_of(simulate(scenario_from(job)));
    for (int draw = 0; draw < cases_of_each; ++draw) {
      const std::string parts = random_slow_parts(random, 24);
      const Scenario scenario = scenario_from(job, {"cluster.degraded=" + parts});
      Simulation simulation = simulate(scenario);
      if (step_time_of(simulation) < 0.995 * healthy) {
        ++gains;
        const PartTime gain = charge_slow_parts(scenario, simulation, Folding::folded, {}).value().gain.value();
        EXPECT_THAT(label_of(gain.part), testing::ContainsRegex("communication|bubble")) << job << parts;
        EXPECT_GT(step_time_of(simulation) / healthy, 0.95) << job << parts;
      }
    }
  }
  EXPECT_LT(gains, jobs * cases_of_each / 50);
}

/// The fullest uplink carries the same bytes with the NIC as without, and idles less once the rings are out of step.
TEST(WorseHardware, AFailedNicThatShortensAStepIsExplained) {
  const std::string job = R"(
cluster:
  node: {base: dgx-h100, nic_speed: 50 Gb/s}
  nodes: 16
  network: {topology: fat-tree, oversubscription: 2, nodes_per_leaf: 3}
model: mixtral-8x7b
training: {framework: deepseek, sequence: 1024, global_batch: 32, schedule: zero-bubble,
           parallel: {tensor: 2, context: 2, pipeline: 2, expert: 8}}
)";
  const Scenario scenario = scenario_from(job, {"cluster.degraded=[{nic: 34, speed: 0}]"});
  const Simulation healthy = simulate(scenario_from(job));
  Simulation failed = simulate(scenario);
  const SlowPartsCost cost = charge_slow_parts(scenario, failed, Folding::folded, {}).value();
  EXPECT_NEAR(failed.busiest_links.at(0).bytes / healthy.busiest_links.at(0).bytes, 1, 1e-9);
  EXPECT_EQ(cost.healthy_step, step_time_of(healthy));
  EXPECT_TRUE(cost.step > 0.995 * cost.healthy_step || (cost.gain && cost.gain->part == Part::data_communication));
}

}  // namespace
}  // namespace fabricsim
