#include "model/layer_list.hpp"

#include <gtest/gtest.h>

#include "model/preset_model.hpp"

namespace fabricsim::layers {
namespace {

TEST(LayerList, CachedStateIsKeysAndValuesOrTheirLatent) {
  const Model llama = preset_model("llama-3-70b");
  EXPECT_EQ(cached_state(llama, {}).per_token, 80 * 2 * 8 * 128);
  // Beyond the 8 key-value heads, ranks hold copies.
  EXPECT_EQ(cached_state(llama, {.tensor = 16}).per_token, 80 * 2 * 128);
  EXPECT_EQ(cached_state(preset_model("deepseek-v3"), {.tensor = 8}).per_token, 61 * (512 + 64));
  const CachedState gemma = cached_state(preset_model("gemma-2-9b"), {});
  EXPECT_EQ(gemma.per_token, 21 * 2 * 8 * 256);
  EXPECT_EQ(gemma.per_recent_token, 21 * 2 * 8 * 256);
}

TEST(LayerList, AServersBatchSharesItsGemmsAndAttendsGroupByGroup) {
  const Model model = preset_model("llama-3-8b");
  const Network network = transformer_network(
      {.model = model, .batch = {.groups = {{1, 500, 0}, {12, 1, 999}}}, .recipe = {.trains = false}});
  std::vector<Count> keys;
  for (const Op& op : network.at(1).forward) {
    const auto* launch = std::get_if<Launch>(&op);
    if (launch == nullptr) {
      continue;
    }
    if (const auto* gemm = std::get_if<Gemm>(&launch->kernel)) {
      EXPECT_EQ(gemm->m, 512);
    } else if (const auto* attention = std::get_if<Attention>(&launch->kernel)) {
      keys.push_back(std::max(attention->sequence, attention->kv_sequence));
    }
  }
  EXPECT_EQ(keys, (std::vector<Count>{500, 1000}));
  for (const Block& block : network.kinds) {
    EXPECT_TRUE(block.backward.empty());
    EXPECT_EQ(block.kept, Bytes(0));
  }
}

}  // namespace
}  // namespace fabricsim::layers
