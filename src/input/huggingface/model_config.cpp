#include "input/huggingface/model_config.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "input/huggingface/config_translator.hpp"

// Where a config leaves a key out, the default is that of the architecture's class in Hugging Face Transformers.
namespace fabricsim {
namespace hugging_face {
namespace {

using Config = ConfigTranslator;

void sizes(Config& config, bool tied) {
  config.require("layers", {"num_hidden_layers", "n_layer", "n_layers"});
  config.require("hidden", {"hidden_size", "n_embd", "n_embed", "d_model"});
  config.require("heads", {"num_attention_heads", "n_head", "n_heads"});
  config.require("vocab", {"vocab_size"});
  config.copy("kv_heads", {"num_key_value_heads"});
  config.copy("head_dim", {"head_dim"});
  config.copy("ffn", {"intermediate_size", "n_inner", "ffn_dim"});
  config.set_flag("tied_embeddings", config.flag_or("tie_word_embeddings", tied));
  config.set_flag("dropout", config.is_positive("attention_dropout", false));
}

/// `period` is that of the layers with full attention, unless the config lists each layer's kind.
void sliding_window(Config& config, Count period) {
  if (const Tree* kinds = config.find("layer_types")) {
    const auto is_full = [](const Tree& kind) { return kind.text == "full_attention"; };
    const auto first = std::find_if(kinds->children.begin(), kinds->children.end(), is_full);
    period = first == kinds->children.end() ? 0 : first - kinds->children.begin() + 1;
    for (Count layer = 0; layer < std::ssize(kinds->children); ++layer) {
      const bool full = period > 0 && (layer + 1) % period == 0;
      if (kinds->children[layer].text != (full ? "full_attention" : "sliding_attention")) {
        config.refuse("layer_types", "only sliding windows with full attention at regular intervals can be modelled");
      }
    }
  }
  if (period != 1 && config.count_or("sliding_window", 0) > 0) {
    config.copy("window", {"sliding_window"});
    if (period > 0) {
      config.set("full_attention_every", period);
    }
  }
}

void gated_decoder(Config& config, bool tied) {
  sizes(config, tied);
  config.require("ffn", {"intermediate_size"});
  config.set_flag("gated", true);
  if (config.flag_or("attention_bias", false)) {
    config.set("biases", config.flag_or("mlp_bias", false) ? "all" : "attention");
  }
}

void routed_experts(Config& config) {
  config.require("experts", {"num_local_experts", "num_experts", "n_routed_experts"});
  config.require("experts_per_token", {"num_experts_per_tok", "experts_per_token"});
  config.copy("expert_ffn", {"moe_intermediate_size"});
  config.copy("dense_layers", {"first_k_dense_replace"});
  config.copy("experts_every", {"decoder_sparse_step", "moe_layer_freq"});
  if (const Tree* dense = config.find("mlp_only_layers"); dense != nullptr && !dense->children.empty()) {
    for (std::size_t layer = 0; layer < dense->children.size(); ++layer) {
      if (dense->children[layer].text != std::to_string(layer)) {
        config.refuse("mlp_only_layers", "only dense layers that come first can be modelled");
      }
    }
    config.set("dense_layers", std::ssize(dense->children));
  }
}

void llama(Config& config) { gated_decoder(config, false); }

void mistral(Config& config) {
  llama(config);
  sliding_window(config, 0);
}

void mixtral(Config& config) {
  mistral(config);
  routed_experts(config);
}

void qwen_window(Config& config) {
  const Count full_layers = config.count_or("max_window_layers", 0);
  if (!config.flag_or("use_sliding_window", false) || full_layers >= config.count("num_hidden_layers")) {
    return;
  }
  if (full_layers > 0) {
    config.refuse("max_window_layers",
                  "a window in only the last layers cannot be modelled; set use_sliding_window to false");
  }
  sliding_window(config, 0);
}

void qwen2(Config& config) {
  llama(config);
  config.set("biases", "qkv");
  qwen_window(config);
}

void qwen2_moe(Config& config) {
  qwen2(config);
  routed_experts(config);
  config.copy("shared_expert_ffn", {"shared_expert_intermediate_size"});
  config.set_flag("shared_expert_gate", true);
}

void qwen3(Config& config) {
  llama(config);
  config.set("qk_norm", "head");
  qwen_window(config);
}

void qwen3_moe(Config& config) {
  qwen3(config);
  routed_experts(config);
}

void gemma(Config& config) {
  gated_decoder(config, true);
  config.set("head_dim", config.count_or("head_dim", 256));
}

void gemma2(Config& config) {
  gemma(config);
  config.set("norms_per_layer", 4);
  sliding_window(config, 2);
}

void gemma3(Config& config) {
  gemma(config);
  config.set("norms_per_layer", 4);
  config.set("qk_norm", "head");
  sliding_window(config, config.count_or("sliding_window_pattern", 6));
}

void olmo2(Config& config) {
  llama(config);
  config.set("qk_norm", "full");
}

void olmoe(Config& config) {
  olmo2(config);
  routed_experts(config);
}

void deepseek_v2(Config& config) {
  llama(config);
  routed_experts(config);
  config.set("head_dim", config.count("qk_nope_head_dim") + config.count("qk_rope_head_dim"));
  config.copy("latent.query_rank", {"q_lora_rank"});
  config.require("latent.kv_rank", {"kv_lora_rank"});
  config.require("latent.rope_dim", {"qk_rope_head_dim"});
  config.require("latent.value_dim", {"v_head_dim"});
  config.set("shared_expert_ffn", config.count_or("n_shared_experts", 0) * config.count("moe_intermediate_size"));
  if (config.count_or("n_group", 1) > 1) {
    config.copy("nodes_per_token", {"topk_group"});
  }
}

void deepseek_v3(Config& config) {
  deepseek_v2(config);
  config.set_flag("router_bias", true);
}

void gpt_oss(Config& config) {
  llama(config);
  routed_experts(config);
  config.set("biases", "all");
  config.set_flag("router_bias", true);
  sliding_window(config, 2);
}

void gpt2(Config& config) {
  sizes(config, true);
  config.require("positions", {"n_positions"});
  config.set_flag("dropout", config.is_positive("attn_pdrop", true));
}

void gpt_neox(Config& config) {
  sizes(config, false);
  config.set_flag("rotary", true);
}

void nemotron(Config& config) {
  gpt_neox(config);
  config.set("biases", "none");
}

void starcoder2(Config& config) {
  sizes(config, true);
  config.set_flag("rotary", true);
  sliding_window(config, 0);
}

void opt(Config& config) {
  sizes(config, true);
  if (config.count_or("word_embed_proj_dim", config.count("hidden_size")) != config.count("hidden_size")) {
    config.refuse("word_embed_proj_dim", "embeddings narrower than the layers cannot be modelled");
  }
  config.set("positions", config.count("max_position_embeddings") + 2);  // OPT's positions start at 2
}

void bert(Config& config) {
  sizes(config, true);
  config.set_flag("encoder", true);
  config.require("positions", {"max_position_embeddings"});
  config.set("token_types", config.count_or("type_vocab_size", 2));
  config.set_flag("dropout", config.is_positive("attention_probs_dropout_prob", true));
}

struct Architecture {
  const char* model_type;
  void (*translate)(Config& config);
};

constexpr std::array architectures = std::to_array<Architecture>({
    {"bert", bert},
    {"deepseek_v2", deepseek_v2},
    {"deepseek_v3", deepseek_v3},
    {"gemma", gemma},
    {"gemma2", gemma2},
    {"gemma3_text", gemma3},
    {"gpt2", gpt2},
    {"gpt_neox", gpt_neox},
    {"gpt_oss", gpt_oss},
    {"granite", llama},
    {"kimi_k2", deepseek_v3},
    {"llama", llama},
    {"mistral", mistral},
    {"mixtral", mixtral},
    {"nemotron", nemotron},
    {"olmo2", olmo2},
    {"olmoe", olmoe},
    {"opt", opt},
    {"phi3", mistral},
    {"qwen2", qwen2},
    {"qwen2_moe", qwen2_moe},
    {"qwen3", qwen3},
    {"qwen3_moe", qwen3_moe},
    {"roberta", bert},
    {"starcoder2", starcoder2},
    {"xlm-roberta", bert},
});

}  // namespace
}  // namespace hugging_face

bool is_model_config(const Tree& document) {
  return document.find("model_type") != nullptr || document.find("architectures") != nullptr;
}

Tree model_from_config(const Tree& config) {
  ConfigTranslator translator(config);
  const Tree* type = translator.find("model_type");
  std::vector<std::string> known;
  for (const hugging_face::Architecture& architecture : hugging_face::architectures) {
    if (type != nullptr && same_name(trimmed(type->text), architecture.model_type)) {
      architecture.translate(translator);
      return translator.model();
    }
    known.emplace_back(architecture.model_type);
  }
  const Tree* classes = translator.find("architectures");
  const std::string of_class =
      classes != nullptr && !classes->children.empty() ? " (" + in_quotes(classes->children.front().text) + ")" : "";
  const std::string problem =
      type != nullptr ? fmt::format("the architecture {}{} cannot be modelled", in_quotes(type->text), of_class)
                      : "is missing" + of_class;
  translator.refuse("model_type",
                    fmt::format("{}; describe the model by its keys, or use one of {}", problem, join(known, ", ")));
}

}  // namespace fabricsim
