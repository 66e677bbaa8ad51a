#include "workload/training/schedule/pass_writer.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "workload/training/trained_step.hpp"

namespace fabricsim::trainer {
namespace {

Pipeline pipeline_of(const Layout& layout) { return {rule_of(layout.schedule), layout.pipeline_shape()}; }

/// Passes of fixed times on one GPU for each stage, and links that are free.
class FixedPasses final : public PassWriter {
 public:
  FixedPasses(const Layout& layout, std::array<double, 3> milliseconds)
      : layout_(layout), pipeline_(pipeline_of(layout)), milliseconds_(milliseconds) {
    for (Rank rank = 0; rank < layout.pipeline; ++rank) {
      graph.add_team({"stage", {rank}});
    }
  }

  void add_pass(const Pass& pass, Frontier& frontier) override {
    const Seconds time = milliseconds_[static_cast<int>(pass.direction)] / layout_.virtual_stages * millisecond;
    const WorkId work = graph.add_work({"pass", pipeline_.stage_of(pass), Part::compute, Compute{{time}}});
    frontier = {graph.add_task_after_all(work, frontier)};
    passes.emplace(pass.direction, pass.micro_batch, pass.chunk, pass.lane);
  }

  TaskId add_send(const Pass& /*pass*/, Frontier& frontier) override { return frontier.front(); }

  TaskGraph graph;
  std::multiset<std::tuple<Direction, int, int, int>> passes;

 private:
  Layout layout_;
  Pipeline pipeline_;
  std::array<double, 3> milliseconds_;
};

double milliseconds_of(Schedule schedule, int virtual_stages, std::array<double, 3> milliseconds) {
  const Layout layout{.pipeline = 4, .virtual_stages = virtual_stages, .schedule = schedule, .global_batch = 8};
  FixedPasses writer(layout, milliseconds);
  add_pipeline(pipeline_of(layout), writer);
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
  // DualPipe's is at most (stages / 2 - 1) x (F&B + B - 3 W), where B = 2 and F&B = 3 hold the weight gradients.
  EXPECT_LE(milliseconds_of(Schedule::dualpipe, 1, {1, 1, 1}), 24 + 2 + 1e-6);
  EXPECT_GE(milliseconds_of(Schedule::dualpipe, 1, {1, 1, 1}), 24 + 1);
}

/// The most micro-batches whose activations a stage holds, with later chunks' counted larger by `weight_of_chunk`.
int most_held(const Pipeline& pipeline, int stage, Extent extent, int weight_of_chunk) {
  const Direction frees = pipeline.rule().splits_backward ? Direction::weight_gradients : Direction::backward;
  int held = 0;
  int most = 0;
  for (const Pass& pass : pipeline.passes_of(stage, extent)) {
    const int size = 1 + weight_of_chunk * pass.chunk;
    held += (pass.direction == Direction::forward ? size : 0) - (pass.direction == frees ? size : 0);
    most = std::max(most, held);
  }
  return most;
}

void expect_every_pass_once(const Layout& layout) {
  for (int stage = 0; stage < layout.pipeline; ++stage) {
    EXPECT_EQ(most_held(pipeline_of(layout), stage, Extent::opening, 1),
              most_held(pipeline_of(layout), stage, Extent::whole, 1))
        << describe(layout);
  }
  FixedPasses writer(layout, {1, 1, 1});
  add_pipeline(pipeline_of(layout), writer);
  const Count expected = (rule_of(layout.schedule).splits_backward ? 3 : 2) * layout.global_batch * layout.chunks();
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

// DeepSeek-V3's table 2: twice the parameters, and the activations of stages + 1 micro-batches.
TEST(Pipeline, DualPipeMirrorsTwoChunksOnEachStage) {
  for (const int stages : {2, 4, 6, 8}) {
    for (const int micro_batches : {2 * stages, 2 * stages + 2, 5 * stages}) {
      const Layout layout{.pipeline = stages, .schedule = Schedule::dualpipe, .global_batch = micro_batches};
      expect_every_pass_once(layout);
      const Pipeline pipeline = pipeline_of(layout);
      for (int stage = 0; stage < stages; ++stage) {
        ASSERT_EQ(pipeline.held_by(stage).size(), 2U);
        EXPECT_EQ(pipeline.held_by(stage)[0].chunk + pipeline.held_by(stage)[1].chunk, stages - 1);
        EXPECT_EQ(most_held(pipeline, stage, Extent::whole, 0), stages + 1);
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

TEST(Pipeline, DualPipeHoldsAndSumsTwoCopiesOfTheModel) {
  const TrainedStep plain(four_stages);
  const TrainedStep dual(with(four_stages, {"training.schedule=dualpipe"}));
  EXPECT_EQ(dual.memory("weights", 1), plain.memory("weights", 1) + plain.memory("weights", 2));
  EXPECT_EQ(dual.count_of("pipeline send"), plain.count_of("pipeline send"));
  EXPECT_EQ(dual.bytes_of("all-reduce between lanes"), 4.0 * static_cast<double>(dual.facts.parameters));
}

TEST(Pipeline, DualPipeHidesExpertTrafficBehindTheOtherLane) {
  const std::vector<std::string> job =
      with(free_host, {"cluster.nodes=8", "cluster.gpus_per_node=1", "model.experts=8", "model.vocab=128",
                       "training.parallel={pipeline: 2, expert: 4}", "training.global_batch=256",
                       "cluster.node.nic_speed=200 Gb/s"});
  const auto exposed = [&](const std::string& schedule) {
    const TrainedStep step(with(job, {"training.schedule=" + schedule}));
    return step.time() - step.kernel_time(Part::forward) - step.kernel_time(Part::backward);
  };
  EXPECT_LT(exposed("dualpipe"), 0.7 * exposed("zero-bubble"));
}

TEST(Pipeline, DualPipeSaysWhatItNeeds) {
  const std::vector<std::string> job = with(four_stages, {"training.schedule=dualpipe"});
  for (const auto& [setting, message] : {std::pair{"training.global_batch=6", "at least 8 for 4 stages"},
                                         {"training.parallel={pipeline: 3, data: 1}", "an even number of stages"},
                                         {"training.virtual_stages=2", "dualpipe has none"}}) {
    EXPECT_NE(refusal_of(with(job, {setting})).find(message), std::string::npos) << setting;
  }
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
