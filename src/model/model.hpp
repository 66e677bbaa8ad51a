#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"
#include "model/images/image_network.hpp"
#include "model/layers/kinds.hpp"
#include "model/layers/sizes.hpp"

namespace fabricsim {

enum class NormKind { rms, layer };
constexpr auto names_of(NormKind /*tag*/) { return std::array{"rms", "layer"}; }

/// Which of a layer's projections add a bias.
enum class Biases { none, qkv, attention, all };
constexpr auto names_of(Biases /*tag*/) { return std::array{"none", "qkv", "attention", "all"}; }

/// How queries and keys are normalized: not at all, head by head with shared weights, over their whole width, or
/// with no weights.
enum class QueryKeyNorm { none, head, full, unweighted };
constexpr auto names_of(QueryKeyNorm /*tag*/) { return std::array{"none", "head", "full", "unweighted"}; }

/// A sigmoid that scales attention's output: one for each head, or for each element.
enum class AttentionGate { none, head, full };
constexpr auto names_of(AttentionGate /*tag*/) { return std::array{"none", "head", "full"}; }

/// Layers alike that follow one another.
struct LayerGroup {
  int repeat = 1;
  std::vector<LayerKind> parts;
};

/// A vision tower and its projector. The defaults are those of SigLIP's So400m.
struct Vision {
  Count images = 0;
  Count patches = 1024;
  bool frozen = false;

  int layers = 27;
  Count hidden = 1152;
  Count heads = 16;
  std::optional<Count> head_dim;
  std::optional<Count> ffn;
  bool gated = false;
  std::optional<NormKind> norm;
  std::optional<Biases> biases;
  int norms_per_layer = 2;
  QueryKeyNorm qk_norm = QueryKeyNorm::none;
  Count patch_inputs = 588;
  Count positions = 0;

  Count merge = 1;
  int merge_after = 0;
  bool pools = false;
  std::vector<Count> projector;
  Count projectors = 1;
  bool projector_biases = false;
  Count other_parameters = 0;
};

/// A transformer, or with `blocks` a network for images.
struct Model {
  std::string name;

  int layers = 0;
  std::vector<LayerGroup> layer_kinds;  ///< repeated or cut to fill `layers`; empty: the keys below say
  Count hidden = 0;
  Count heads = 0;
  std::optional<Count> kv_heads;
  std::optional<Count> head_dim;
  std::optional<Count> value_dim;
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
  std::optional<FullAttention> full_attention;
  AttentionGate attention_gate = AttentionGate::none;
  bool attention_sinks = false;
  std::optional<Indexer> indexer;
  std::optional<CompressedAttention> compressed;
  std::optional<LinearAttention> linear_attention;
  std::optional<Mamba> mamba;
  Count residual_streams = 1;

  Count experts = 0;
  std::optional<Count> experts_per_token;
  std::optional<Count> expert_ffn;
  std::optional<Count> expert_latent;
  Count shared_expert_ffn = 0;
  bool shared_expert_gate = false;
  bool router_bias = false;
  int dense_layers = 0;
  int experts_every = 1;
  Count nodes_per_token = 0;

  int mtp_layers = 0;
  std::vector<LayerKind> mtp_parts;
  std::optional<Vision> vision;

  Image image;
  std::vector<ImageBlock> blocks;

  bool sees_images() const { return vision && vision->images > 0; }
  Count key_heads() const { return kv_heads.value_or(heads); }
  Count head_size() const { return head_dim ? *head_dim : hidden / heads; }
  Count ffn_width() const { return ffn.value_or(4 * hidden); }
  Count expert_width() const { return expert_ffn.value_or(ffn_width()); }
  /// Of a token on its way to an expert and back.
  Count routed_width() const { return expert_latent.value_or(hidden); }
  Count active_experts() const { return experts_per_token.value_or(std::min<Count>(2, experts)); }
  NormKind norm_kind() const { return norm.value_or(gated ? NormKind::rms : NormKind::layer); }
  Biases biased() const { return biases.value_or(gated ? Biases::none : Biases::all); }
  bool rotates() const { return rotary.value_or(gated && positions == 0); }
  Count norm_weights(Count width) const { return norm_kind() == NormKind::layer ? 2 * width : width; }
};

/// Throws an InputError, naming the key, for a model whose keys are missing or disagree.
void check_model(const Model& model);

/// Without those of a vision tower.
Count parameter_count(const Model& model);

/// The parameters that one token passes through: all, less the experts that it is not routed to.
Count active_parameter_count(const Model& model);

/// The share of an encoder's tokens that are masked, and so pass through its output layer (Devlin et al. 2018).
inline constexpr double masked_token_share = 0.15;

}  // namespace fabricsim
