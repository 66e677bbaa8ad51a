#include "model/layer_list.hpp"

#include <gmock/gmock.h>

#include "model/preset_model.hpp"
#include "model/transformer_network.hpp"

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

// What Hugging Face Transformers 5.17 caches of one request, at 16 bits.
TEST(LayerList, NewerKindsCacheWhatTheirReferenceCodeDoes) {
  const std::vector<std::tuple<std::string, Count, Count>> bytes{{"deepseek-v3.2", 85'888, 0},
                                                                 {"deepseek-v4-flash", 6'880, 11'375'616},
                                                                 {"gemma-4-26b-a4b", 20'480, 209'715'200},
                                                                 {"llama-4-scout", 49'152, 1'207'959'552},
                                                                 {"nemotron-3-nano-30b-a3b", 6'144, 24'965'120},
                                                                 {"qwen3.5-27b", 65'536, 78'446'592}};
  for (const auto& [name, per_token, fixed] : bytes) {
    const Model model = preset_model(name);
    const CachedState state = cached_state(model, {});
    EXPECT_EQ(2 * state.per_token, per_token) << name;
    EXPECT_EQ(2 * (state.fixed + model.window * state.per_recent_token), fixed) << name;
  }
}

TEST(LayerList, AListIsRepeatedOrCutToFillTheLayers) {
  const Model model = preset_model(
      "{layers: 5, hidden: 64, heads: 4, window: 8, layer_kinds: [{repeat: 2, parts: [sliding-attention, mlp]}, "
      "{parts: [attention]}]}");
  const Layer sliding = layer_with({LayerKind::sliding_attention, LayerKind::mlp});
  const std::vector expected{sliding, sliding, layer_with({LayerKind::attention}), sliding, sliding};
  EXPECT_TRUE(layers_of(model) == expected);
  for (int index = 0; index < 5; ++index) {
    EXPECT_TRUE(layer_at(model, index) == expected[index]) << index;
  }
}

TEST(LayerList, KeysThatAreMissingOrReadByNoLayerAreNamed) {
  const std::vector<std::pair<std::string, std::string>> messages{
      {"layer_kinds: [{parts: [mamba-2]}]", "model.mamba: is missing, and a layer of mamba-2 needs it"},
      {"layer_kinds: [{parts: [chunked-attention]}]", "model.window: is missing"},
      {"mtp_parts: [experts]", "model.experts: is missing"},
      {"layer_kinds: [{parts: [mamba]}]", "did you mean 'mamba-2'"},
      {"layer_kinds: [{parts: [mlp]}, {parts: [mlp, mlp, mlp]}]", "model.layer_kinds.1.parts: a layer has one or two"},
      {"layer_kinds: [{parts: [mlp]}], experts: 4", "model.experts: no layer of the model reads it"},
      {"layer_kinds: [{parts: [experts]}], experts: 4, dense_layers: 1",
       "model.dense_layers: model.layer_kinds already"},
      {"indexer: {picks: 8}", "model.indexer: no layer"},
      {"latent: {rope_dim: 8}, attention_sinks: true", "model.attention_sinks: no layer"},
      {"expert_latent: 8", "model.experts: is missing"},
      {"full_attention: {kv_heads: 3}", "model.full_attention.kv_heads: 3 does not divide"},
      {"layer_kinds: [{parts: [mamba-2]}], mamba: {groups: 3}", "model.mamba.groups: 3 does not divide"},
      {"vision: {heads: 7}", "model.vision.heads"}};
  for (const auto& entry : messages) {
    EXPECT_THAT(
        input_error_of([&] { check_model(preset_model("{layers: 2, hidden: 64, heads: 4, " + entry.first + "}")); }),
        testing::HasSubstr(entry.second));
  }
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
