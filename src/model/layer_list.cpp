#include "model/layer_list.hpp"

namespace fabricsim::layers {

Layer layer_at(const Model& model, int index) {
  const bool full =
      model.window == 0 || (model.full_attention_every > 0 && (index + 1) % model.full_attention_every == 0);
  const bool routed = model.experts > 0 && index >= model.dense_layers && (index + 1) % model.experts_every == 0;
  LayerKind mixer = full ? LayerKind::attention : LayerKind::sliding_attention;
  if (model.latent) {
    mixer = full ? LayerKind::latent_attention : LayerKind::sliding_latent_attention;
  }
  return {.slots = {mixer, routed ? LayerKind::experts : LayerKind::mlp}};
}

std::vector<Layer> layers_of(const Model& model) {
  std::vector<Layer> list;
  list.reserve(model.layers);
  for (int index = 0; index < model.layers; ++index) {
    list.push_back(layer_at(model, index));
  }
  return list;
}

int norms_of(const Model& model, const Layer& layer) {
  return layer.size == 1 ? (model.norms_per_layer + 1) / 2 : model.norms_per_layer;
}

WeightCount weights_of(const Model& model, const Layer& layer) {
  WeightCount total{.vectors = norms_of(model, layer) * model.norm_weights(model.hidden)};
  for (const LayerKind kind : layer) {
    const WeightCount part = sublayer_of(kind).weights(model);
    total.matrices += part.matrices;
    total.vectors += part.vectors;
    total.expert_matrices += part.expert_matrices;
    total.expert_vectors += part.expert_vectors;
  }
  return total;
}

CachedState cached_state(const Model& model, const Sharding& sharding) {
  CachedState total;
  for (const Layer& layer : layers_of(model)) {
    for (const LayerKind kind : layer) {
      const CachedState part = sublayer_of(kind).state(model, sharding);
      total.per_token += part.per_token;
      total.per_recent_token += part.per_recent_token;
      total.fixed += part.fixed;
    }
  }
  return total;
}

std::optional<SplitProblem> split_problem(const Model& model, const Sharding& sharding) {
  return sublayer_of(layer_at(model, 0).slots[0]).split_problem(model, sharding);
}

}  // namespace fabricsim::layers
