#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"
#include "model/images/image_network.hpp"
#include "model/layers/kinds.hpp"

namespace fabricsim {

enum class NormKind { rms, layer };
constexpr auto names_of(NormKind /*tag*/) { return std::array{"rms", "layer"}; }

/// Which of a layer's projections add a bias.
enum class Biases { none, qkv, attention, all };
constexpr auto names_of(Biases /*tag*/) { return std::array{"none", "qkv", "attention", "all"}; }

/// How queries and keys are normalized: not at all, head by head with shared weights, or over their whole width.
enum class QueryKeyNorm { none, head, full };
constexpr auto names_of(QueryKeyNorm /*tag*/) { return std::array{"none", "head", "full"}; }

/// Attention whose queries, keys and values pass through low-rank projections.
struct LatentAttention {
  Count query_rank = 0;  ///< 0: queries are projected directly
  Count kv_rank = 512;
  Count rope_dim = 64;  ///< the part of head_dim that carries positions, shared by all heads' keys
  Count value_dim = 128;
};

/// A transformer, or with `blocks` a network for images.
struct Model {
  std::string name;

  int layers = 0;
  Count hidden = 0;
  Count heads = 0;
  std::optional<Count> kv_heads;
  std::optional<Count> head_dim;
  std::optional<Count> ffn;
  bool gated = false;
  Count vocab = 50257;
  bool tied_embeddings = false;

  std::optional<NormKind> norm;
  int norms_per_layer = 2;
  QueryKeyNorm qk_norm = QueryKeyNorm::none;
  std::optional<Biases> biases;
  std::optional<bool> rotary;
  std::optional<bool> dropout;
  Count positions = 0;  ///< learned
  Count token_types = 0;
  bool encoder = false;

  Count window = 0;
  int full_attention_every = 0;
  std::optional<LatentAttention> latent;

  Count experts = 0;
  std::optional<Count> experts_per_token;
  std::optional<Count> expert_ffn;
  Count shared_expert_ffn = 0;
  bool shared_expert_gate = false;
  bool router_bias = false;
  int dense_layers = 0;
  int experts_every = 1;
  Count nodes_per_token = 0;

  Image image;
  std::vector<ImageBlock> blocks;

  Count key_heads() const { return kv_heads.value_or(heads); }
  Count head_size() const { return head_dim ? *head_dim : hidden / heads; }
  Count ffn_width() const { return ffn.value_or(4 * hidden); }
  Count expert_width() const { return expert_ffn.value_or(ffn_width()); }
  Count active_experts() const { return experts_per_token.value_or(std::min<Count>(2, experts)); }
  NormKind norm_kind() const { return norm.value_or(gated ? NormKind::rms : NormKind::layer); }
  Biases biased() const { return biases.value_or(gated ? Biases::none : Biases::all); }
  bool rotates() const { return rotary.value_or(gated && positions == 0); }
  Count norm_weights(Count width) const { return norm_kind() == NormKind::layer ? 2 * width : width; }
};

/// Throws an InputError, naming the key, for a model whose keys are missing or disagree.
void check_model(const Model& model);

Count parameter_count(const Model& model);

/// The parameters that one token passes through: all, less the experts that it is not routed to.
Count active_parameter_count(const Model& model);

/// The share of an encoder's tokens that are masked, and so pass through its output layer (Devlin et al. 2018).
inline constexpr double masked_token_share = 0.15;

}  // namespace fabricsim
