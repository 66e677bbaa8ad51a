#include "workload/model.hpp"

#include <gmock/gmock.h>

#include "scenario/keys/training_keys.hpp"
#include "workload/training/trained_step.hpp"

namespace fabricsim {
namespace {

using testing::HasSubstr;

Model preset_model(const std::string& name) {
  return scenario_from("{cluster: {node: dgx-h100}, model: " + name + "}").workload.model.value_or(Model{});
}

// The counts are those of the published checkpoints, and of torchvision's two image models.
TEST(Model, PresetsHaveTheirPublishedParameterCounts) {
  const std::vector<std::pair<std::string, Count>> counts{{"gpt2", 124'439'808},
                                                          {"bert-base", 109'482'240},
                                                          {"bert-large", 335'141'888},
                                                          {"llama-2-7b", 6'738'415'616},
                                                          {"llama-65b", 65'285'660'672},
                                                          {"llama-3-8b", 8'030'261'248},
                                                          {"llama-3-70b", 70'553'706'496},
                                                          {"llama-3-405b", 405'853'388'800},
                                                          {"mistral-7b", 7'248'023'552},
                                                          {"qwen2.5-7b", 7'615'616'512},
                                                          {"gemma-2-9b", 9'241'705'984},
                                                          {"mixtral-8x7b", 46'702'792'704},
                                                          {"qwen3-30b-a3b", 30'532'122'624},
                                                          {"deepseek-v3", 671'026'419'200},
                                                          {"resnet-50", 25'557'032},
                                                          {"vgg-16", 138'357'544}};
  for (const auto& [name, count] : counts) {
    EXPECT_EQ(parameter_count(preset_model(name)), count) << name;
  }
}

TEST(Model, ATokenMeetsOnlyItsOwnExperts) {
  EXPECT_NEAR(static_cast<double>(active_parameter_count(preset_model("mixtral-8x7b"))), 12.9e9,
              0.05e9);  // arXiv 2401.04088
  EXPECT_NEAR(static_cast<double>(active_parameter_count(preset_model("deepseek-v3"))), 37e9, 0.6e9);
}

// The blocks count their weights as they are built, and the model by a formula.
TEST(Model, EveryPresetRunsWithDefaultsAndHoldsAllItsWeights) {
  for (const std::string& name : test_catalog().names(model_catalog)) {
    const TrainedStep step({"model=" + name}, "cluster: {node: dgx-h100, gpus_per_node: 1}");
    const Model& model = step.model;
    const Count padding = model.takes_images() ? 0
                                               : (round_up(model.vocab, 128) - model.vocab) * model.hidden *
                                                     (model.tied_embeddings ? 1 : 2);
    EXPECT_EQ(step.memory("weights"), 2 * static_cast<double>(step.facts.parameters + padding)) << name;
    EXPECT_GT(step.facts.model_flops / step.facts.peak_flops, Seconds(0)) << name;
    EXPECT_LT(step.facts.model_flops / step.facts.peak_flops, Seconds(step.time())) << name;
  }
}

TEST(Model, FlopsAreSixForEachWeightAndTokenPlusAttention) {
  const TrainedStep step({});
  const double weights = 8 * (2048.0 * 2048 * 3 + 3 * 2048.0 * 8192) + 32768.0 * 2048;
  const double attention = 8 * 2 * 2048.0 * (2048 / 2.0);  // two products over half of the keys
  EXPECT_DOUBLE_EQ(step.facts.model_flops.value(), 6 * (weights + attention) * 32 * 2048);
}

TEST(Model, ImageModelsHaveTheirPublishedMultiplies) {
  const auto multiplies = [](const std::string& name) {
    const TrainedStep step({"model=" + name}, "cluster: {node: dgx-h100}");
    return step.facts.model_flops.value() / 6 / static_cast<double>(step.facts.samples);
  };
  EXPECT_NEAR(multiplies("resnet-50"), 4.09e9, 0.01e9);  // torchvision's table of models
  EXPECT_NEAR(multiplies("vgg-16"), 15.47e9, 0.01e9);
}

TEST(Model, AUsersOwnLayersAreCounted) {
  const Model model = preset_model(
      "{image: {size: 32, channels: 1}, blocks: [{layers: [{convolution: 4, filter: 5}, {pool: 2}, {linear: 10}]}]}");
  EXPECT_EQ(parameter_count(model), (25 * 4 + 4) + (16 * 16 * 4 * 10 + 10));
}

TEST(Model, KeysThatCouldHaveNoEffectAreRefused) {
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

TEST(Model, KeysThatDisagreeAreNamed) {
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
