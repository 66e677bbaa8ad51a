#include <gmock/gmock.h>

#include <numeric>

#include "core/limits.hpp"
#include "engine/engine.hpp"
#include "engine/random_programs.hpp"

namespace fabricsim {
namespace {

TEST(Folding, EqualsExactOnRandomClustersAndPrograms) {
  RandomPrograms programs(1);
  KindsMet kinds;
  int folded_smaller = 0;
  constexpr int trials = 400;
  for (int trial = 0; trial < trials; ++trial) {
    const auto [yaml, fabric] = programs.fabric();
    kinds.add(fabric.cluster());
    const TaskGraph graph = programs.graph(fabric);
    const Timeline folded = run_graph(fabric, graph);
    const Timeline exact = run_graph(fabric, graph, Folding::exact);
    EXPECT_LT(worst_difference(task_ends(folded, graph), task_ends(exact, graph)), 1e-6) << trial << ": " << yaml;
    folded_smaller += 2 * folded.classes.size() <= exact.classes.size() ? 1 : 0;
  }
  EXPECT_GT(folded_smaller, trials / 2);
  EXPECT_TRUE(kinds.are_all());
}

TaskGraph all_reduce_over(const Fabric& fabric) {
  std::vector<Rank> ranks(fabric.rank_count());
  std::iota(ranks.begin(), ranks.end(), 0);
  TaskGraph graph;
  const TeamId team = graph.add_team({"all", ranks, fabric.rank_count()});
  graph.add_task(
      graph.add_work({"all-reduce", team, Part::communication, Collective{Operation::all_reduce, gibibyte}}));
  return graph;
}

TEST(Folding, ExactTakesClustersUpToItsLimit) {
  const auto fabric_of = [](Count nodes) {
    return Fabric(scenario_from("cluster: dgx-h100", {"cluster.nodes=" + std::to_string(nodes)}).cluster);
  };
  const Fabric largest = fabric_of(limits::exact_gpus / 8);
  const TaskGraph graph = all_reduce_over(largest);
  const Timeline folded = run_graph(largest, graph);
  EXPECT_EQ(folded.classes.size(), 1U);
  EXPECT_NEAR(run_graph(largest, graph, Folding::exact).end / folded.end, 1, 1e-9);
  EXPECT_THAT(input_error_of([&] { run_graph(fabric_of(limits::exact_gpus / 8 + 1), graph, Folding::exact); }),
              testing::HasSubstr("past the limit"));
}

}  // namespace
}  // namespace fabricsim
