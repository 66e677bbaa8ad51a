#include "input/huggingface/model_config.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "input/huggingface/families.hpp"
#include "model/layer_list.hpp"
#include "model/vision_tower.hpp"
#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

Model model_of_config(const std::string& json) {
  const Tree config = parse_yaml("{" + json + "}", "config.json");
  EXPECT_TRUE(is_model_config(config));
  return read_scenario(test_catalog(), nested_under("model", model_from_config(test_catalog(), config).keys),
                       {parse_setting("cluster.node=dgx-h100")})
      .workload.model.value_or(Model{});
}

/// The keys that most architectures share.
std::string config_sizes(const std::string& type, int layers, int hidden, int heads, int kv_heads, int ffn, int vocab) {
  return fmt::format(R"("model_type": "{}", "num_hidden_layers": {}, "hidden_size": {}, "num_attention_heads": {},
                        "num_key_value_heads": {}, "intermediate_size": {}, "vocab_size": {})",
                     type, layers, hidden, heads, kv_heads, ffn, vocab);
}

// Each count is that of the published checkpoint.
TEST(ModelConfig, EachArchitectureGivesItsExactCount) {
  const std::vector<std::pair<std::string, Count>> cases{
      {config_sizes("llama", 32, 4096, 32, 8, 14336, 128256), 8'030'261'248},
      {config_sizes("llama", 16, 2048, 32, 8, 8192, 128256) + R"(, "tie_word_embeddings": true)", 1'235'814'400},
      {config_sizes("mistral", 32, 4096, 32, 8, 14336, 32768) + R"(, "sliding_window": null)", 7'248'023'552},
      {config_sizes("qwen2", 28, 3584, 28, 4, 18944, 152064), 7'615'616'512},
      {config_sizes("gemma", 18, 2048, 8, 1, 16384, 256000), 2'506'172'416},
      {config_sizes("gemma2", 42, 3584, 16, 8, 14336, 256000), 9'241'705'984},
      {config_sizes("phi3", 32, 3072, 32, 32, 8192, 32064), 3'821'079'552},
      {config_sizes("gpt_neox", 32, 4096, 32, 32, 16384, 50432), 6'857'302'016},  // Pythia 6.9B
      {config_sizes("opt", 12, 768, 12, 12, 3072, 50272) + R"(, "max_position_embeddings": 2048)", 125'239'296},
      {config_sizes("bert", 12, 768, 12, 12, 3072, 30522) + R"(, "max_position_embeddings": 512)", 109'482'240},
      {R"("model_type": "gpt2", "n_layer": 12, "n_embd": 768, "n_head": 12, "n_positions": 1024, "n_inner": null,
          "vocab_size": 50257)",
       124'439'808},
      {config_sizes("mixtral", 32, 4096, 32, 8, 14336, 32000) + R"(, "num_local_experts": 8, "num_experts_per_tok": 2)",
       46'702'792'704},
      {config_sizes("qwen3_moe", 48, 2048, 32, 4, 6144, 151936) + R"(, "head_dim": 128, "num_experts": 128,
          "num_experts_per_tok": 8, "moe_intermediate_size": 768, "mlp_only_layers": [])",
       30'532'122'624},
      {config_sizes("deepseek_v3", 61, 7168, 128, 128, 18432, 129280) +
           R"(, "n_routed_experts": 256, "n_shared_experts": 1,
          "num_experts_per_tok": 8, "moe_intermediate_size": 2048, "first_k_dense_replace": 3, "q_lora_rank": 1536,
          "kv_lora_rank": 512, "qk_nope_head_dim": 128, "qk_rope_head_dim": 64, "v_head_dim": 128)",
       671'026'419'200}};
  for (const auto& [json, count] : cases) {
    EXPECT_EQ(parameter_count(model_of_config(json)), count) << json;
  }
}

// Each count is what Hugging Face Transformers 5.17 builds from the same keys.
TEST(ModelConfig, AMissingKeyTakesItsFamilysDefault) {
  const std::vector<std::pair<std::string, Count>> cases{
      {R"("model_type": "mistral", "num_hidden_layers": 32, "hidden_size": 4096, "num_attention_heads": 32,
          "intermediate_size": 14336, "vocab_size": 32000)",
       7'241'732'096},
      {R"("model_type": "mistral", "num_key_value_heads": null)", 8'047'038'464},
      {R"("model_type": "deepseek_v3")", 671'026'404'352},
      {R"("model_type": "deepseek_v32")", 671'877'929'216},
      {R"("model_type": "glm_moe_dsa")", 743'911'199'232},
      {R"("model_type": "kimi_linear")", 49'133'074'464},
      {R"("model_type": "mimo_v2_flash")", 308'778'768'832},
      {R"("model_type": "step3p7")", 195'843'833'088},
      {R"("model_type": "qwen3_next")", 79'674'391'296},
      {R"("model_type": "llama4_text", "no_rope_layers": [])", 107'769'861'120},
      {R"("model_type": "minimax_m2", "quantization_config": {"quant_method": "fp8"})", 228'689'748'992}};
  for (const auto& [json, count] : cases) {
    // That library leaves out the routers' correction biases.
    EXPECT_NEAR(static_cast<double>(parameter_count(model_of_config(json))) / static_cast<double>(count), 1, 1e-7)
        << json;
  }
  const Tree config = parse_yaml("{" + config_sizes("qwen3", 2, 64, 4, 4, 64, 64) + "}", "config.json");
  EXPECT_THAT(model_from_config(test_catalog(), config).defaults, testing::ElementsAre("head_dim: 128"));
}

TEST(ModelConfig, EveryFamilysFormulasGiveAModel) {
  int families = 0;
  for (const std::string& file : test_catalog().names(hugging_face::family_catalog)) {
    for (const Tree& family :
         test_catalog().document(test_catalog().find(hugging_face::family_catalog, file))->children) {
      if (!family.name.starts_with('.')) {
        const Model model = model_of_config(fmt::format(
            R"("model_type": "{}", "hybrid_override_pattern": "M*E-", "hidden_size_per_layer_input": 0)", family.name));
        EXPECT_GT(parameter_count(model), 100'000'000) << family.name;
        ++families;
      }
    }
  }
  EXPECT_GT(families, 50);
}

TEST(ModelConfig, ALanguageModelAndItsTowerComeFromTheirOwnSections) {
  const Model model = model_of_config(R"("model_type": "gemma3",
      "text_config": {"num_hidden_layers": 34, "hidden_size": 2560, "intermediate_size": 10240, "sliding_window": 1024},
      "vision_config": {"num_hidden_layers": 27, "hidden_size": 1152, "num_attention_heads": 16,
                        "intermediate_size": 4304, "image_size": 896, "patch_size": 14})");
  EXPECT_EQ(parameter_count(model) + layers::vision_parameters(model), 4'300'079'472);  // Gemma 3 4B's checkpoint
  EXPECT_EQ(model.full_attention_every, 6);
  EXPECT_EQ(model.vision.value().merge, 16);
  EXPECT_FALSE(model_of_config(R"("model_type": "mistral3")").tied_embeddings);
  EXPECT_TRUE(model_of_config(R"("model_type": "qwen3_vl", "tie_word_embeddings": true)").tied_embeddings);
}

TEST(ModelConfig, IrregularLayersAreListedByKind) {
  const auto layers_with = [](LayerKind kind, const std::string& json) {
    std::string found;
    for (const layers::Layer& layer : layers::layers_of(model_of_config(json))) {
      found += std::ranges::count(layer, kind) > 0 ? 'x' : '.';
    }
    return found;
  };
  EXPECT_EQ(
      layers_with(LayerKind::experts, R"("model_type": "qwen3_moe", "num_hidden_layers": 5, "mlp_only_layers": [2])"),
      "xx.xx");
  EXPECT_EQ(layers_with(LayerKind::experts,
                        R"("model_type": "llama4_text", "num_hidden_layers": 5, "interleave_moe_layer_step": 2)"),
            ".x.x.");
  EXPECT_EQ(layers_with(
                LayerKind::sliding_attention,
                R"("model_type": "qwen2", "num_hidden_layers": 5, "use_sliding_window": true, "max_window_layers": 3)"),
            "...xx");
  EXPECT_EQ(layers_with(LayerKind::chunked_attention,
                        R"("model_type": "llama4_text", "num_hidden_layers": 3, "no_rope_layers": [1, 0, 1])"),
            "x.x");
  EXPECT_EQ(
      layers_with(
          LayerKind::sparse_attention,
          R"("model_type": "glm_moe_dsa", "num_hidden_layers": 8, "index_topk_freq": 4, "index_skip_topk_offset": 3)"),
      "xxx...x.");
  EXPECT_EQ(layers_with(LayerKind::compressed_sparse_attention,
                        R"("model_type": "deepseek_v4", "num_hidden_layers": 4, "compress_ratios": [0, 4, 128, 4, 0])"),
            ".x.x");
  EXPECT_EQ(
      layers_with(
          LayerKind::mamba,
          R"("model_type": "nemotron_h", "time_step_limit": [0.0, Infinity], "layers_block_type": ["mamba", "moe", "attention", "mamba"])"),
      "x..x");
}

TEST(ModelConfig, AWindowCountsOnlyWhereItIsInUse) {
  const std::string window = R"(, "sliding_window": 512)";
  EXPECT_EQ(model_of_config(config_sizes("mistral", 4, 64, 4, 4, 64, 64) + window).window, 512);
  EXPECT_EQ(model_of_config(config_sizes("qwen2", 4, 64, 4, 4, 64, 64) + window).window, 0);
  const Model listed =
      model_of_config(config_sizes("gemma3_text", 3, 64, 4, 4, 64, 64) + window +
                      R"(, "layer_types": ["sliding_attention", "sliding_attention", "full_attention"])");
  EXPECT_EQ(listed.window, 512);
  EXPECT_EQ(listed.full_attention_every, 3);
}

TEST(ModelConfig, ACommentIsRefusedAtItsOwnLine) {
  EXPECT_THAT(input_error_of([] { parse_yaml("// saved by hand\n{\n  \"model_type\": \"llama\"\n}", "config.json"); }),
              testing::HasSubstr("config.json:1: neither JSON nor YAML has comments"));
}

TEST(ModelConfig, WhatCannotBeModelledIsRefusedByName) {
  const auto refusal = [](const std::string& json) { return input_error_of([&] { return model_of_config(json); }); };
  EXPECT_THAT(refusal(R"("model_type": "mamba", "architectures": ["MambaForCausalLM"])"),
              testing::AllOf(testing::HasSubstr("config.json:1"), testing::HasSubstr("mamba"),
                             testing::HasSubstr("MambaForCausalLM")));
  EXPECT_THAT(refusal(R"("architectures": ["T5Model"])"), testing::HasSubstr("T5Model"));
  EXPECT_THAT(refusal(R"("model_type": ".gated")"), testing::HasSubstr("cannot be modelled"));
  EXPECT_THAT(refusal(R"("model_type": "gemma3", "text_config": {"model_type": "rwkv"})"),
              testing::HasSubstr("'rwkv'"));
  EXPECT_THAT(refusal(R"("model_type": "gemma4")"), testing::HasSubstr("config.json:1: hidden_size_per_layer_input"));
  EXPECT_THAT(refusal(R"("model_type": "nemotron_h")"), testing::HasSubstr("layers_block_type: is missing"));
  EXPECT_THAT(refusal(R"("model_type": "llama", "hidden_size": null)"), testing::HasSubstr("hidden_size: is missing"));
  EXPECT_THAT(refusal(R"("model_type": "llama", "intermediate_size": [1, 2])"),
              testing::HasSubstr("intermediate_size: differs"));
  EXPECT_THAT(refusal(R"("model_type": "llama", "num_hidden_layers": 1e9)"), testing::HasSubstr("out of range"));
  EXPECT_THAT(refusal(R"("model_type": "qwen3_next", "full_attention_interval": 0)"),
              testing::HasSubstr("full_attention_interval: must be at least 1"));
  EXPECT_THAT(refusal(R"("model_type": "olmo3", "layer_types": ["full_attention"])"),
              testing::HasSubstr("layer_types: ends at layer 1"));
  EXPECT_THAT(refusal(R"("model_type": "llama", "num_hidden_layers": "many")"),
              testing::HasSubstr("num_hidden_layers"));
  EXPECT_THAT(refusal(R"("model_type": "nemotron_h", "hybrid_override_pattern": "M*X")"),
              testing::HasSubstr("hybrid_override_pattern: a layer of 'X' cannot be modelled"));
}

}  // namespace
}  // namespace fabricsim
