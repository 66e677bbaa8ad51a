// What stands before the first layer and after the last: a vision tower, and multi-token prediction.
#include <gmock/gmock.h>

#include "model/architecture.hpp"
#include "model/programs.hpp"
#include "model/vision_tower.hpp"

namespace fabricsim::layers {
namespace {

LayerSetup one_sequence(const Model& model, const Sharding& sharding = {}) {
  return {.model = model, .sharding = sharding, .batch = {{{1, 4096}}}};
}

TEST(MultiToken, EachDepthAddsALayerAJoinAndAPassOfTheOutputLayer) {
  const Model plain = preset_model("llama-3-8b");
  const Model deeper = preset_model("{base: llama-3-8b, mtp_layers: 2}");
  const Count hidden = 4096;
  const Count layer = 2 * hidden * hidden + 2 * hidden * 1024 + 3 * hidden * 14336 + 2 * hidden;
  const Count added = 2 * (layer + 2 * hidden * hidden + 3 * hidden);
  EXPECT_EQ(parameter_count(deeper) - parameter_count(plain), added);

  const Network before = transformer_network(one_sequence(plain));
  const Block loss = transformer_network(one_sequence(deeper)).at(33);
  EXPECT_EQ(loss.weights.all.total() - before.at(33).weights.all.total(), static_cast<double>(added));
  const double join = 2.0 * 4096 * 2 * 4096 * 4096;
  const double depth = product_flops(before.at(1).forward) + join + product_flops(before.at(33).forward);
  EXPECT_DOUBLE_EQ(product_flops(loss.forward), product_flops(before.at(33).forward) + 2 * depth);
  EXPECT_EQ(loss.kept_logits, 3 * before.at(33).kept_logits);

  const auto flops = [](const Model& model) {
    return architecture_of(model).sample_flops(one_sequence(model)).value();
  };
  EXPECT_NEAR((flops(deeper) - flops(plain)) / (3 * 2 * depth), 1, 1e-9);
}

TEST(MultiToken, TheLastStageHoldsACopyOfTheEmbedding) {
  const Model model = preset_model("{base: llama-3-8b, mtp_layers: 1}");
  const auto held = [&](bool pipelined) {
    return transformer_network(one_sequence(model, {.pipelined = pipelined})).at(33).weights.all.total();
  };
  EXPECT_EQ(held(true) - held(false), 128256.0 * 4096);
}

// Counted by Hugging Face Transformers 5.17 from each model's config.json.
TEST(VisionTower, PresetsHaveTheirCheckpointsParameters) {
  const std::vector<std::pair<std::string, Count>> counts{
      {"gemma-3-27b", 423'060'336}, {"gemma-4-26b-a4b", 572'792'112},
      {"kimi-k2.5", 471'143'920},   {"llama-4-scout", 871'932'416},
      {"minimax-m3", 865'567'232},  {"mistral-small-3.2-24b", 438'958'080},
      {"qwen3-vl-8b", 576'388'336}, {"llama-3-8b", 0}};
  for (const auto& [name, count] : counts) {
    const Model model = preset_model(name);
    EXPECT_EQ(vision_parameters(model), count) << name;
    if (Model seeing = model; seeing.vision) {
      seeing.vision->images = 1;
      EXPECT_EQ(vision_block(one_sequence(seeing)).weights.all.total(), static_cast<double>(count)) << name;
    }
    EXPECT_TRUE(vision_block(one_sequence(model)).forward.empty()) << name;
  }
}

TEST(VisionTower, WorksOnEachImageAndLearnsUnlessFrozen) {
  Model model = preset_model("{base: qwen3-vl-8b, vision: {images: 4, patches: 1024}}");
  const double width = 1152;
  const double of_patch = 27 * (4 * width * width + 2 * width * 4304 + 2 * width * 1024) + 1536 * width;
  const double of_token = 4 * (16 * width * width + 4 * width * 4096);
  const double forward = 2 * 4 * (1024 * of_patch + 256 * of_token);
  const Block trained = vision_block(one_sequence(model));
  EXPECT_DOUBLE_EQ(product_flops(trained.forward), forward);
  EXPECT_DOUBLE_EQ(2 * vision_multiplies(one_sequence(model)), 3 * forward);
  EXPECT_DOUBLE_EQ(product_flops(vision_block(one_sequence(model, {.context = 2})).forward), forward / 2);
  EXPECT_LT(product_flops(vision_block(one_sequence(model, {.tensor = 4})).forward), 0.4 * forward);

  model.vision.value().frozen = true;
  const Block frozen = vision_block(one_sequence(model));
  EXPECT_DOUBLE_EQ(product_flops(frozen.backward), 2 * 2 * 4 * 256 * of_token);
  EXPECT_LT(frozen.kept, 0.1 * trained.kept);

  model.vision.value().images = 17;
  EXPECT_THAT(input_error_of([&] { vision_block(one_sequence(model)); }),
              testing::HasSubstr("model.vision.images: 17 images of 256 tokens do not fit a sequence of 4,096"));
}

}  // namespace
}  // namespace fabricsim::layers
