#include <gmock/gmock.h>

#include "scenario/keys/training_keys.hpp"
#include "workload/training/trained_step.hpp"

namespace fabricsim {
namespace {

using testing::HasSubstr;

// The blocks count their weights as they are built, and the model by a formula.
TEST(TrainedModel, EveryPresetRunsWithDefaultsAndHoldsAllItsWeights) {
  for (const std::string& name : test_catalog().names(model_catalog)) {
    const TrainedStep step({"model=" + name}, "cluster: {node: dgx-h100, gpus_per_node: 1}");
    const Model& model = step.model;
    const Count padding = !model.blocks.empty() ? 0
                                                : (round_up(model.vocab, 128) - model.vocab) * model.hidden *
                                                      (model.tied_embeddings ? 1 : 2);
    EXPECT_EQ(step.memory("weights"), 2 * static_cast<double>(step.facts.parameters + padding)) << name;
    EXPECT_GT(step.facts.model_flops / step.facts.peak_flops, Seconds(0)) << name;
    EXPECT_LT(step.facts.model_flops / step.facts.peak_flops, Seconds(step.time())) << name;
  }
}

TEST(TrainedModel, FlopsAreSixForEachWeightAndTokenPlusAttention) {
  const TrainedStep step({});
  const double weights = 8 * (2048.0 * 2048 * 3 + 3 * 2048.0 * 8192) + 32768.0 * 2048;
  const double attention = 8 * 2 * 2048.0 * (2048 / 2.0);  // two products over half of the keys
  EXPECT_DOUBLE_EQ(step.facts.model_flops.value(), 6 * (weights + attention) * 32 * 2048);
}

TEST(TrainedModel, ImageModelsHaveTheirPublishedMultiplies) {
  const auto multiplies = [](const std::string& name) {
    const TrainedStep step({"model=" + name}, "cluster: {node: dgx-h100}");
    return step.facts.model_flops.value() / 6 / static_cast<double>(step.facts.samples);
  };
  EXPECT_NEAR(multiplies("resnet-50"), 4.09e9, 0.01e9);  // torchvision's table of models
  EXPECT_NEAR(multiplies("vgg-16"), 15.47e9, 0.01e9);
}

TEST(TrainedModel, KeysThatCouldHaveNoEffectAreRefused) {
  for (const char* setting :
       {"model.vocab=5", "model.gated=true", "model.window=8", "model.ffn=8", "model.router_bias=true",
        "training.flash_attention=true", "training.sequence_parallel=true"}) {
    EXPECT_NE(refusal_of({setting}, "{cluster: {node: dgx-h100}, model: resnet-50}"), "") << setting;
  }
  for (const char* setting :
       {"model.image.size=32", "model.experts_every=2", "model.router_bias=true", "model.shared_expert_gate=true",
        "model.nodes_per_token=2", "training.parallel.expert_tensor=2"}) {
    EXPECT_NE(refusal_of({setting}), "") << setting;
  }
}

TEST(TrainedModel, KeysThatDisagreeAreNamed) {
  EXPECT_THAT(refusal_of({"model.heads=24"}), HasSubstr("model.heads: 24 heads do not divide"));
  EXPECT_THAT(refusal_of({"model.kv_heads=5"}), HasSubstr("model.kv_heads"));
  EXPECT_THAT(refusal_of({"model.layers=0"}), HasSubstr("model.layers"));
  EXPECT_THAT(refusal_of({"model.expert_ffn=512"}), HasSubstr("model.experts"));
  EXPECT_THAT(refusal_of({"model.experts=4", "model.experts_per_token=5"}), HasSubstr("model.experts_per_token"));
  EXPECT_THAT(refusal_of({"model.blocks=[{layers: [{linear: 4}]}]"}), HasSubstr("either a transformer or"));
  EXPECT_THAT(refusal_of({"model={blocks: [{layers: [{linear: 4, pool: 2}]}]}"}, "cluster: {node: dgx-h100}"),
              HasSubstr("model.blocks.0.layers.0"));
}

}  // namespace
}  // namespace fabricsim
