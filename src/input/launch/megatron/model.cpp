#include "input/launch/megatron/arguments.hpp"

namespace fabricsim::launch {
namespace {

void add_vocab(LaunchedJob& job, ToolSettings& arguments) {
  const std::string tokenizer = arguments.text("tokenizer_type", arguments.mentions("merge_file") ? "GPT2" : "");
  arguments.rename("padded_vocab_size", "vocab_size");
  if (arguments.has("vocab_size")) {
    job.copy("model.vocab", arguments, "vocab_size");
  } else if (tokenizer.starts_with("GPT2")) {
    job.set("model.vocab", 50'257);
    job.assumed.emplace_back("The vocabulary is GPT-2's, as the tokenizer's type suggests (model.vocab).");
  } else {
    job.lacks_vocab = true;
  }
}

void add_attention(LaunchedJob& job, ToolSettings& arguments) {
  const bool normalizes = arguments.flag("qk_layernorm");
  const bool is_grouped = arguments.flag("group_query_attention");
  const Count groups = arguments.degree("num_query_groups");
  const std::optional<Count> head_size = arguments.count("kv_channels");
  if (arguments.flag("multi_latent_attention")) {
    return;  // whose norms are part of it
  }
  if (is_grouped) {
    job.set("model.kv_heads", groups, arguments.location("num_query_groups"));
  }
  if (head_size && *head_size * arguments.degree("num_attention_heads") != arguments.count("hidden_size")) {
    job.copy("model.head_dim", arguments, "kv_channels");
  }
  if (normalizes || arguments.flag("qk_l2_norm")) {
    job.set("model.qk_norm", normalizes ? "head" : "unweighted");
  }
  if (arguments.flag("attention_output_gate")) {
    job.set("model.attention_gate", "full");
  }
  if (arguments.text("softmax_type") == "learnable") {
    job.set_flag("model.attention_sinks", true);
  }
}

void add_experts(LaunchedJob& job, ToolSettings& arguments, bool has_biases) {
  job.copy("model.experts", arguments, "num_experts");
  job.set("model.experts_per_token", arguments.count("moe_router_topk").value_or(2),
          arguments.location("moe_router_topk"));
  job.copy("model.expert_ffn", arguments, "moe_ffn_hidden_size");
  job.copy("model.expert_latent", arguments, "moe_latent_size");
  job.copy("model.shared_expert_ffn", arguments, "moe_shared_expert_intermediate_size");
  job.copy("model.nodes_per_token", arguments, "moe_router_group_topk");
  if (arguments.flag("moe_shared_expert_gate")) {
    job.set_flag("model.shared_expert_gate", true);
  }
  if (arguments.flag("moe_router_enable_expert_bias") || has_biases) {
    job.set_flag("model.router_bias", true);
  }
}

}  // namespace

void add_megatron_model(LaunchedJob& job, ToolSettings& arguments, bool is_encoder) {
  add_megatron_layers(job, arguments);
  job.copy("model.hidden", arguments, "hidden_size");
  job.copy("model.heads", arguments, "num_attention_heads");
  add_attention(job, arguments);
  const bool is_swiglu = arguments.flag("swiglu");
  if (const std::optional<Count> hidden = arguments.count("hidden_size"); hidden && is_swiglu) {
    job.set("model.ffn", *hidden * 8 / 3 / 64 * 64);
  }
  job.copy("model.ffn", arguments, "ffn_hidden_size");
  job.set_flag("model.gated", arguments.flag("quick_geglu") || is_swiglu);
  add_vocab(job, arguments);
  job.set_flag("model.tied_embeddings", !arguments.flag("untie_embeddings_and_output_weights"));
  job.set("model.norm",
          arguments.choice("normalization", "layernorm layernorm1p low_precision_layernorm rmsnorm") == "rmsnorm"
              ? "rms"
              : "layer");
  const bool has_biases = arguments.flag("add_bias_linear", true);
  const char* other_biases = arguments.flag("add_qkv_bias") ? "qkv" : "none";
  job.set("model.biases", has_biases ? "all" : other_biases);

  const std::string positions =
      arguments.flag("use_rotary_position_embeddings")
          ? "rope"
          : arguments.choice("position_embedding_type",
                             "learned_absolute rope mrope yarn relative alibi kerple sandwich xpos none");
  job.set_flag("model.rotary", positions.ends_with("rope") || positions == "yarn");
  if (arguments.has("max_position_embeddings") && positions.ends_with("absolute")) {
    job.copy("model.positions", arguments, "max_position_embeddings");
  }
  const double dropout = arguments.number("hidden_dropout").value_or(0.1);
  job.set_flag("model.dropout", arguments.number("attention_dropout").value_or(0.1) + dropout > 0);
  if (is_encoder) {
    job.set_flag("model.encoder", true);
    job.set("model.token_types", arguments.flag("bert_binary_head", true) ? 2 : 0);
  }
  if (arguments.flag("enable_mhc_connections")) {
    job.set("model.residual_streams", arguments.count("mhc_num_residual_streams").value_or(4));
  }
  if (arguments.count("num_experts") > 0) {
    add_experts(job, arguments, has_biases);
  }
}

}  // namespace fabricsim::launch
