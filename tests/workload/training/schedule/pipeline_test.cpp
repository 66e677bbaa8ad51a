#include "workload/training/schedule/pipeline.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "workload/training/trained_step.hpp"

namespace fabricsim::trainer {
namespace {

/// Passes of fixed times on one GPU for each stage, and links that are free.
class FixedPasses final : public PassWriter {
 public:
  FixedPasses(const Layout& layout, std::array<double, 3> milliseconds) : layout_(layout), milliseconds_(milliseconds) {
    for (Rank rank = 0; rank < layout.pipeline; ++rank) {
      graph.add_team({"stage", {rank}});
    }
  }

  void add_pass(const Pass& pass, Frontier& frontier) override {
    const Seconds time = milliseconds_[static_cast<int>(pass.direction)] / layout_.virtual_stages * millisecond;
    const WorkId work = graph.add_work({"pass", pass.chunk % layout_.pipeline, Part::compute, Compute{{time}}});
    frontier = {graph.add_task_after_all(work, frontier)};
    passes.emplace(pass.direction, pass.micro_batch, pass.chunk);
  }

  TaskId add_send(const Pass& /*pass*/, Frontier& frontier) override { return frontier.front(); }

  TaskGraph graph;
  std::multiset<std::tuple<Direction, int, int>> passes;

 private:
  Layout layout_;
  std::array<double, 3> milliseconds_;
};

double milliseconds_of(Schedule schedule, int virtual_stages, std::array<double, 3> milliseconds) {
  const Layout layout{.pipeline = 4, .virtual_stages = virtual_stages, .schedule = schedule, .global_batch = 8};
  FixedPasses writer(layout, milliseconds);
  add_pipeline(PassOrder(layout), writer);
  return run_graph(Fabric(scenario_from(small_job).cluster), writer.graph).end / millisecond;
}

// 4 stages and 8 micro-batches of 3 ms are 24 ms of work. The bubble is (stages - 1) x 3 ms, over the virtual stages.
TEST(Pipeline, BubblesMatchTheirClosedForms) {
  EXPECT_NEAR(milliseconds_of(Schedule::one_f_one_b, 1, {1, 2, 0}), 33, 1e-6);
  EXPECT_NEAR(milliseconds_of(Schedule::gpipe, 1, {1, 2, 0}), 33, 1e-6);
  EXPECT_NEAR(milliseconds_of(Schedule::interleaved, 2, {1, 2, 0}), 24 + 9 / 2.0, 1e-6);
  EXPECT_NEAR(milliseconds_of(Schedule::interleaved, 3, {1, 2, 0}), 24 + 9 / 3.0, 1e-6);
  // ZB-H1's is (stages - 1) x (F + B - W).
  EXPECT_NEAR(milliseconds_of(Schedule::zero_bubble, 1, {1, 1, 1}), 24 + 3, 1e-6);
}

void expect_every_pass_once(const Layout& layout) {
  FixedPasses writer(layout, {1, 1, 1});
  add_pipeline(PassOrder(layout), writer);
  const Count expected = (layout.schedule == Schedule::zero_bubble ? 3 : 2) * layout.global_batch * layout.chunks();
  EXPECT_EQ(std::ssize(writer.passes), expected) << describe(layout);
  EXPECT_EQ(std::ssize(std::set(writer.passes.begin(), writer.passes.end())), expected) << describe(layout);
}

TEST(Pipeline, EveryScheduleRunsEveryPassOnceWhateverTheCounts) {
  for (const Schedule schedule : {Schedule::gpipe, Schedule::interleaved, Schedule::zero_bubble}) {
    for (const int stages : {2, 3, 4, 7}) {
      for (const int chunks : {1, 2, 3}) {
        for (int micro_batches = 1; micro_batches <= 3 * stages + 2; ++micro_batches) {
          expect_every_pass_once(
              {.pipeline = stages, .virtual_stages = chunks, .schedule = schedule, .global_batch = micro_batches});
        }
      }
    }
  }
}

const std::vector<std::string> four_stages{"cluster.nodes=4", "cluster.gpus_per_node=1", "training.parallel.pipeline=4",
                                           "training.global_batch=8"};

TEST(Pipeline, ActivationsCrossRealLinks) {
  const TrainedStep step(four_stages);
  EXPECT_EQ(step.count_of("pipeline send"), 2 * 3 * 8);
  EXPECT_EQ(step.bytes_of("pipeline send"), 2 * 3 * 8 * (2048.0 * 2048 * 2));
  // At 10 Gb/s, a stage's eight forward sends alone take 54 ms.
  EXPECT_GT(TrainedStep(with(four_stages, {"cluster.node.nic_speed=10 Gb/s"})).time(), step.time() + 0.054);
}

TEST(Pipeline, BetterSchedulesAreFaster) {
  const std::vector<std::string> job = with(with(four_stages, free_host), {"model.vocab=128"});
  const double plain = TrainedStep(job).time();
  EXPECT_LT(TrainedStep(with(job, {"training.schedule=interleaved"})).time(), plain);
  EXPECT_LT(TrainedStep(with(job, {"training.schedule=zero-bubble"})).time(), plain);
}

TEST(Pipeline, TheFullestStageSetsThePace) {
  const TrainedStep uneven(with(four_stages, {"training.stage_layers=[1, 5, 1, 1]"}));
  EXPECT_GT(uneven.time(), uneven.kernel_time(Part::forward, 1) + uneven.kernel_time(Part::backward, 1));
  EXPECT_GT(uneven.time(), TrainedStep(four_stages).time());
}

TEST(Pipeline, TiedEmbeddingsAreSummedBetweenItsEnds) {
  EXPECT_EQ(TrainedStep(with(four_stages, {"model.tied_embeddings=true"})).bytes_of("embedding all-reduce"),
            4.0 * 32768 * 2048);
  EXPECT_EQ(TrainedStep(four_stages).count_of("embedding all-reduce"), 0);
}

}  // namespace
}  // namespace fabricsim::trainer
