#include <gmock/gmock.h>

#include "study/simulate.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

JobResult run_tasks(const std::string& tasks, const std::vector<std::string>& settings = {}) {
  return simulate(scenario_from("cluster: {node: dgx-h100, nodes: 2}\ntasks: [" + tasks + "]", settings)).jobs.at(0);
}

std::string tasks_error(const std::string& tasks) {
  return input_error_of([&] { run_tasks(tasks); });
}

TEST(UserTasks, ATaskWaitsForThoseBeforeItOnAnyRank) {
  const JobResult job =
      run_tasks("{name: b, compute: 3 ms, ranks: 9, after: [a]}, {name: a, compute: 2 ms, ranks: 0-1}");
  EXPECT_DOUBLE_EQ(job.tasks[0].start.value(), 2e-3);
  EXPECT_DOUBLE_EQ(job.step_time.value(), 5e-3);
}

TEST(UserTasks, AGpuComputesOneTaskAtATimeAndDoesNotWaitForOneThatIsNotReady) {
  const JobResult job = run_tasks(
      "{name: gate, compute: 5 ms, ranks: 1}, {name: late, compute: 1 ms, ranks: 0, after: gate},"
      "{name: first, compute: 2 ms, ranks: 0}, {name: second, compute: 4 ms, ranks: 0}");
  EXPECT_DOUBLE_EQ(job.tasks[2].end.value(), 2e-3);
  EXPECT_DOUBLE_EQ(job.tasks[3].end.value(), 6e-3);
  EXPECT_DOUBLE_EQ(job.tasks[1].end.value(), 7e-3);
  ASSERT_EQ(job.breakdown.parts.size(), 1U);
  EXPECT_DOUBLE_EQ(job.breakdown.parts[0].time.value(), 7e-3);
}

TEST(UserTasks, TheOrderInTheFileBreaksTies) {
  const JobResult job =
      run_tasks("{name: a, compute: 1 ms, after: c}, {name: b, compute: 1 ms}, {name: c, compute: 1 ms}");
  EXPECT_DOUBLE_EQ(job.tasks[1].end.value(), 1e-3);
  EXPECT_DOUBLE_EQ(job.tasks[2].end.value(), 2e-3);
}

TEST(UserTasks, ASlowGpuTakesLonger) {
  EXPECT_DOUBLE_EQ(run_tasks("{name: a, compute: 2 ms}", {"cluster.degraded=[{gpu: 3, speed: 0.5}]"}).step_time.value(),
                   4e-3);
}

TEST(UserTasks, ACollectiveSlowsAKernelBesideItButNotAStatedTime) {
  const std::string collective = "{name: grads, collective: all-reduce, size: 8 GiB, ranks: 0-7}";
  const std::string kernel = "{name: math, kernel: 'gemm:m=8192,n=8192,k=8192,precision=bf16', ranks: 0-7}";
  const double slowdown = run_tasks(kernel + "," + collective).tasks[0].end / run_tasks(kernel).step_time;
  EXPECT_GT(slowdown, 1.02);
  EXPECT_LT(slowdown, 132.0 / (132 - 64));  // NCCL holds at most 64 of the 132 SMs
  EXPECT_DOUBLE_EQ(run_tasks("{name: wait, compute: 2 ms}," + collective).tasks[0].end.value(), 2e-3);
}

TEST(UserTasks, TwoSendsThatShareANicEachTakeTwiceAsLong) {
  const std::string first = "{name: a, send: 1 GiB, from: 0, to: 8}";
  const std::vector<std::string> one_nic{"cluster.node.nics=1"};
  const JobResult both = run_tasks(first + ", {name: b, send: 1 GiB, from: 1, to: 9}", one_nic);
  const Seconds alone = run_tasks(first, one_nic).step_time;
  EXPECT_NEAR(both.tasks[0].end / alone, 2, 0.04);
  EXPECT_NEAR(both.tasks[1].end / alone, 2, 0.04);
}

TEST(UserTasks, GroupsThatShareNoLinkAreEachAsFastAsAlone) {
  const std::string first = "{name: a, collective: all-reduce, size: 1 GiB, ranks: 0-3}";
  EXPECT_EQ(run_tasks(first + ", {name: b, collective: all-reduce, size: 1 GiB, ranks: 4-7}").step_time,
            run_tasks(first).step_time);
}

TEST(UserTasks, FaultsNameTheTaskAndTheFix) {
  EXPECT_THAT(tasks_error("{name: a, compute: 1 ms, after: b}, {name: b, compute: 1 ms, after: a}"),
              AllOf(HasSubstr("'a'"), HasSubstr("'b'"), HasSubstr("cycle")));
  EXPECT_THAT(tasks_error("{name: grads, compute: 1 ms}, {name: b, compute: 1 ms, after: grad}"),
              HasSubstr("did you mean 'grads'?"));
  EXPECT_THAT(tasks_error("{name: a, compute: 1 ms}, {name: a, compute: 1 ms}"), HasSubstr("two tasks are named"));
  EXPECT_THAT(tasks_error("{name: a, compute: 1 ms, ranks: 16}"), HasSubstr("tasks.0.ranks: there is no rank 16"));
  EXPECT_THAT(tasks_error("{name: a, compute: 1 ms, size: 1 GiB}"), HasSubstr("applies only to a collective"));
  EXPECT_THAT(tasks_error("{name: a, send: 1 GiB, from: 0}"), HasSubstr("tasks.0.to: missing"));
  EXPECT_THAT(tasks_error("{name: a, compute: 1 ms}, {name: b, collective: all-gather, size: 1 GiB, algorithm: tree}"),
              HasSubstr("tasks.1.algorithm: the algorithm tree has no all-gather"));
  EXPECT_THAT(tasks_error("{name: a}"), HasSubstr("exactly one"));
  EXPECT_THAT(tasks_error("{name: a, kernel: 'gem:m=1'}"), HasSubstr("tasks.0.kernel"));
  EXPECT_THAT(input_error_of([] { run_tasks("{name: a, compute: 1 ms}", {"training.zero=1"}); }),
              HasSubstr("no effect"));
}

TEST(Jobs, TwoThatShareATaperedSpineAreEachSlowerThanAlone) {
  const auto step_times = [](const std::string& jobs, const std::string& taper) {
    const std::string cluster =
        "cluster: {node: dgx-h100, nodes: 4, network: {nodes_per_leaf: 2, oversubscription: " + taper + "}}\n";
    std::vector<Seconds> times;
    const Simulation simulation = simulate(scenario_from(cluster + "jobs: [" + jobs + "]"));
    times.reserve(simulation.jobs.size());
    for (const JobResult& job : simulation.jobs) {
      times.push_back(job.step_time);
    }
    return times;
  };
  const std::string work = "model: llama-3-8b, training: {framework: fsdp, global_batch: 16, sequence: 2048}}";
  const std::string first = "{nodes: '0,2', " + work;
  const std::string both = first + ", {nodes: '1,3', " + work;
  EXPECT_GT(step_times(both, "8").at(0), step_times(first, "8").at(0) * 1.2);
  EXPECT_GT(step_times(both, "8").at(1), step_times(first, "8").at(0) * 1.2);
  EXPECT_NEAR(step_times(both, "1").at(0) / step_times(first, "1").at(0), 1, 1e-9);
  EXPECT_THAT(input_error_of([&] { step_times(first + ", " + first, "1"); }),
              HasSubstr("jobs.1.nodes: node 0 already runs jobs.0"));
}

}  // namespace
}  // namespace fabricsim
