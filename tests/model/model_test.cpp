#include "model/model.hpp"

#include <gtest/gtest.h>

#include "model/preset_model.hpp"

namespace fabricsim {
namespace {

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
                                                          {"deepseek-v4-flash", 284'332'230'231},
                                                          {"gemma-4-26b-a4b", 25'233'141'760},
                                                          {"glm-4.5-air", 106'852'245'504},
                                                          {"gpt-oss-120b", 116'829'156'672},
                                                          {"llama-4-scout", 107'769'861'120},
                                                          {"minimax-m2.5", 228'689'748'992},
                                                          {"nemotron-3-ultra-550b-a55b", 549'308'968'960},
                                                          {"minimax-m3", 426'174'565'632},
                                                          {"qwen3-14b", 14'768'307'200},
                                                          {"qwen3-next-80b-a3b", 79'674'391'296},
                                                          {"qwen3.5-27b", 26'895'998'464},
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

TEST(Model, AUsersOwnLayersAreCounted) {
  const Model model = preset_model(
      "{image: {size: 32, channels: 1}, blocks: [{layers: [{convolution: 4, filter: 5}, {pool: 2}, {linear: 10}]}]}");
  EXPECT_EQ(parameter_count(model), (25 * 4 + 4) + (16 * 16 * 4 * 10 + 10));
}

}  // namespace
}  // namespace fabricsim
