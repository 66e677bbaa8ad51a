// What a search does with layouts that are too large or too slow to be worth a run.
#include <gmock/gmock.h>

#include "study/search/plan.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The batch is a prime, so it is one micro-batch or 1,021, which make more than ten million tasks.
TEST(SearchLimits, APlanGoesOnWithoutALayoutThatPassesOne) {
  const Scenario scenario = scenario_from(R"(
cluster: {node: dgx-h100, gpus_per_node: 2}
model: {layers: 800, hidden: 128, heads: 2, vocab: 1024}
training: {sequence: 64, global_batch: 1021, micro_batch: 1021, recompute: full, parallel: {tensor: 2}}
)");
  const SearchOptions options{.fixed = {LayoutKey::tensor, LayoutKey::pipeline, LayoutKey::context, LayoutKey::data,
                                        LayoutKey::zero, LayoutKey::recompute}};
  const Plan planned = plan(scenario, options, 2, Workers(1));
  ASSERT_EQ(planned.rows.size(), 1U);
  EXPECT_EQ(planned.rows[0].training.value().training.micro_batch, 1021);
  EXPECT_THAT(planned.rows[0].training.value().cautions,
              testing::Contains(AllOf(HasSubstr("1 layout that might be faster"), HasSubstr("10,000,000 tasks"))));
}

/// One replica of 512 GPUs that all differ, so no sample is smaller.
TEST(SearchLimits, AScenarioPastOneIsToldItsCauseAndNoFlag) {
  const Scenario scenario = scenario_from(R"(
cluster: {node: dgx-h100, nodes: 64, degraded: [{spread: 0.1}]}
model: llama-3-8b
training: {framework: nemo, sequence: 65536, global_batch: 16, parallel: {tensor: 8, context: 64}}
)");
  EXPECT_THAT(input_error_of([&] { simulate(scenario); }),
              AllOf(HasSubstr("cluster.degraded"), HasSubstr("past the limit"), Not(HasSubstr("exact")),
                    Not(HasSubstr("every-replica"))));
}

/// 1 GB over a NIC at a tenth of 50 GB/s takes 0.2 s and its protocol's overhead.
TEST(SearchLimits, ARunIsSparedWhereOneLinkHasTooMuchToCarry) {
  const Scenario scenario = scenario_from(R"(
cluster: {node: dgx-h100, nodes: 2, gpus_per_node: 1, degraded: [{nic: 0-15, speed: 0.1}]}
tasks: [{name: a, send: 1 GB, from: 0, to: 1}]
)");
  const Fabric fabric(scenario.cluster);
  const Workload workload = workload_of(scenario.workload);
  const Seconds time = step_time_of(simulate(fabric, workload));
  EXPECT_FALSE(simulate_within(fabric, workload, 0.9 * time));
  EXPECT_EQ(simulate_within(fabric, workload, time).value().step_time, time);
}

}  // namespace
}  // namespace fabricsim
