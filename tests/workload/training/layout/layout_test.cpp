#include "workload/training/layout/layout.hpp"

#include <gmock/gmock.h>

#include "scenario/keys/training_keys.hpp"
#include "workload/training/trained_step.hpp"

namespace fabricsim {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Layout, OneThatCannotExistShowsBothProductsAndTheNearestThatCan) {
  EXPECT_THAT(refusal_of({"cluster.nodes=4", "training.parallel={tensor: 8, pipeline: 3}"}),
              AllOf(HasSubstr("tensor 8 x pipeline 3 = 24"), HasSubstr("32 GPUs"),
                    HasSubstr("tensor 8 x pipeline 4 x data 1"), HasSubstr("tensor 8 x pipeline 2 x data 2")));
}

TEST(Layout, EachBrokenRuleNamesItsKey) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"training.parallel.data=9"}, "training.parallel: "},
      {{"cluster.nodes=4", "training.parallel.tensor=32"}, "does not divide the 16 heads"},
      {{"training.global_batch=20"}, "use 16 or 24"},
      {{"training.sequence=2047", "training.parallel.context=2"}, "training.parallel.context"},
      {{"training.parallel.expert=2"}, "has no experts"},
      {{"model.experts=6", "training.parallel.expert=4"}, "does not divide the 6 experts"},
      {{"model.experts=16", "training.parallel.expert=16"}, "the 8 GPUs of a stage"},
      {{"training.parallel.pipeline=4", "training.virtual_stages=3"}, "training.virtual_stages"},
      {{"training.parallel.pipeline=2", "training.stage_layers=[4, 5]"}, "training.stage_layers"},
      {{"training.parallel.shard=3"}, "training.parallel.shard"},
      {{"training.frozen_layers=9"}, "training.frozen_layers"},
      {{"training.global_batch=1024000000"}, "too many to simulate"},
      {{"training.precision=fp4"}, "training.precision: the h100-sxm has no fp4"},
      {{"training.precision=int8"}, "training.precision"},
      {{"model=resnet-50"}, "training.sequence"},
      {{"cluster.degraded=[{gpu: 3, speed: 0}]"}, "3"}};
  for (const auto& [settings, text] : cases) {
    EXPECT_THAT(refusal_of(settings), HasSubstr(text)) << settings.back();
  }
}

TEST(Layout, EveryKeyOfTrainingHasADefault) {
  const TrainedStep step({}, "{cluster: {node: dgx-h100, nodes: 4}, model: llama-3-8b, training: {}}");
  EXPECT_EQ(step.facts.layout, "data 32, 1 micro-batch of 1, ZeRO 1");
  EXPECT_EQ(step.facts.training.precision, Precision::bf16);
  EXPECT_EQ(step.facts.tokens, 32 * 4096);
  EXPECT_TRUE(step.facts.memory.front().fits());
  EXPECT_THAT(step.facts.cautions, IsEmpty());
}

TEST(Layout, DefaultsSuitAnOlderGpu) {
  const TrainedStep step({"cluster.node=dgx-1-v100"});
  EXPECT_EQ(step.facts.training.precision, Precision::fp16);
  EXPECT_EQ(step.facts.training.flash_attention, false);
}

TEST(Layout, RanksAreOrderedTensorContextDataPipeline) {
  const TrainedStep step({"cluster.nodes=2", "training.parallel={tensor: 2, context: 2, pipeline: 2}"});
  const auto first_group = [&](const std::string& name) {
    for (const Team& team : step.graph.teams()) {
      if (team.name == name) {
        return std::vector<Rank>(team.group(0).begin(), team.group(0).end());
      }
    }
    return std::vector<Rank>{};
  };
  EXPECT_THAT(first_group("stage 1 tensor groups"), ElementsAre(8, 9));
  EXPECT_THAT(first_group("stage 1 context groups"), ElementsAre(8, 10));
  EXPECT_THAT(first_group("stage 1 data groups"), ElementsAre(8, 10, 12, 14));
  EXPECT_THAT(first_group("stage 0 to stage 1"), ElementsAre(0, 8));
}

TEST(Layout, TheEndChunksMayHoldOnlyTheEmbeddingOrTheLoss) {
  const TrainedStep step({"model.layers=30", "training.parallel.pipeline=4", "training.virtual_stages=8"});
  const double layer = step.memory("weights", 1) / 8;
  const double table = 2.0 * 32768 * 2048;
  EXPECT_DOUBLE_EQ(step.memory("weights", 0), 7 * layer + table);
  EXPECT_DOUBLE_EQ(step.memory("weights", 3), 7 * layer + table + 2 * 2048);
}

TEST(Layout, CautionsNameWhatIsIdleUnsupportedOrUnchecked) {
  const auto cautions = [](const std::vector<std::string>& settings) { return TrainedStep(settings).facts.cautions; };
  EXPECT_THAT(cautions({"training.parallel.data=4"}), Contains(HasSubstr("4 of the 8 GPUs idle")));
  EXPECT_THAT(cautions({"training.framework=ddp", "training.parallel.tensor=2"}),
              Contains(HasSubstr("tensor parallelism")));
  EXPECT_THAT(cautions({"cluster.node.gpu=h20"}), Contains(HasSubstr("the h20")));
  EXPECT_THAT(cautions({"cluster.nodes=512", "training.global_batch=4096"}), Contains(HasSubstr("on more than")));
  EXPECT_THAT(cautions({"training.optimizer=muon"}), Contains(HasSubstr("Muon")));
}

TEST(Layout, EveryExampleJobFits) {
  for (const char* name :
       {"llama-3-70b", "gpt-3-175b", "llama-65b", "llama-3-405b", "deepseek-v3", "resnet-50", "llama-3-8b-lora"}) {
    const TrainedStep step({}, std::string("base: ") + name);
    EXPECT_EQ(step.facts.memory_advice, "") << name;
  }
}

TEST(Layout, EveryFrameworkSupportsItsOwnDefaults) {
  for (const std::string& name : test_catalog().names(framework_catalog)) {
    for (const std::string& caution : TrainedStep({"training.framework=" + name}).facts.cautions) {
      EXPECT_THAT(caution, testing::Not(HasSubstr("as if"))) << name;
    }
  }
}

}  // namespace
}  // namespace fabricsim
