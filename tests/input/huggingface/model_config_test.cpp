#include "input/huggingface/model_config.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/scenarios.hpp"

namespace fabricsim {
namespace {

Model model_of_config(const std::string& json) {
  const Tree config = parse_yaml("{" + json + "}", "config.json");
  EXPECT_TRUE(is_model_config(config));
  return read_scenario(test_catalog(), nested_under("model", model_from_config(config)),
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

TEST(ModelConfig, WhatCannotBeModelledIsRefusedByName) {
  const auto refusal = [](const std::string& json) { return input_error_of([&] { return model_of_config(json); }); };
  EXPECT_THAT(refusal(R"("model_type": "mamba", "architectures": ["MambaForCausalLM"])"),
              testing::AllOf(testing::HasSubstr("config.json:1"), testing::HasSubstr("mamba"),
                             testing::HasSubstr("MambaForCausalLM")));
  EXPECT_THAT(refusal(R"("architectures": ["T5Model"])"), testing::HasSubstr("T5Model"));
  EXPECT_THAT(refusal(R"("model_type": "llama")"), testing::HasSubstr("num_hidden_layers: is missing"));
  EXPECT_THAT(refusal(R"("model_type": "llama", "num_hidden_layers": "many")"),
              testing::HasSubstr("num_hidden_layers"));
  EXPECT_THAT(refusal(config_sizes("qwen3_moe", 4, 64, 4, 4, 64, 64) +
                      R"(, "num_experts": 4, "num_experts_per_tok": 2, "mlp_only_layers": [2])"),
              testing::HasSubstr("mlp_only_layers"));
}

}  // namespace
}  // namespace fabricsim
