#include "model/layer_list.hpp"

#include <algorithm>

#include "model/residual_streams.hpp"

namespace fabricsim::layers {
namespace {

LayerKind plain_mixer(const Model& model, bool full) {
  if (model.latent) {
    return full ? LayerKind::latent_attention : LayerKind::sliding_latent_attention;
  }
  return full ? LayerKind::attention : LayerKind::sliding_attention;
}

}  // namespace

Layer layer_with(const std::vector<LayerKind>& parts) { return {{parts.front(), parts.back()}, parts.size()}; }

Layer layer_at(const Model& model, int index) {
  for (std::size_t next = 0; !model.layer_kinds.empty(); ++next) {
    const LayerGroup& group = model.layer_kinds[next % model.layer_kinds.size()];
    if (index < group.repeat) {
      return layer_with(group.parts);
    }
    index -= group.repeat;
  }
  const bool full =
      model.window == 0 || (model.full_attention_every > 0 && (index + 1) % model.full_attention_every == 0);
  const bool routed = model.experts > 0 && index >= model.dense_layers && (index + 1) % model.experts_every == 0;
  return {.slots = {plain_mixer(model, full), routed ? LayerKind::experts : LayerKind::mlp}};
}

std::vector<Layer> layers_of(const Model& model) {
  std::vector<Layer> list;
  list.reserve(model.layers);
  for (std::size_t next = 0; std::ssize(list) < model.layers; ++next) {
    if (model.layer_kinds.empty()) {
      list.push_back(layer_at(model, static_cast<int>(next)));
    } else {
      const LayerGroup& group = model.layer_kinds[next % model.layer_kinds.size()];
      list.insert(list.end(), group.repeat, layer_with(group.parts));
    }
  }
  list.resize(model.layers);
  return list;
}

std::vector<LayerKind> kinds_of(const Model& model) {
  std::vector<LayerKind> kinds;
  kinds.reserve(4);
  const auto add = [&](LayerKind kind) {
    if (std::ranges::find(kinds, kind) == kinds.end()) {
      kinds.push_back(kind);
    }
  };
  if (model.layer_kinds.empty()) {
    add(plain_mixer(model, model.window == 0));
    add(plain_mixer(model, model.window == 0 || model.full_attention_every > 0));
    add(model.experts > 0 ? LayerKind::experts : LayerKind::mlp);
  }
  for (const LayerGroup& group : model.layer_kinds) {
    std::ranges::for_each(group.parts, add);
  }
  std::ranges::for_each(model.mtp_parts, add);
  return kinds;
}

int norms_of(const Model& model, const Layer& layer) {
  return layer.size == 1 ? (model.norms_per_layer + 1) / 2 : model.norms_per_layer;
}

WeightCount weights_of(const Model& model, const Layer& layer) {
  WeightCount total{.vectors = norms_of(model, layer) * model.norm_weights(model.hidden)};
  for (const LayerKind kind : layer) {
    total += sublayer_of(kind).weights(model);
    total += stream_weights(model, StreamUse::around_part);
  }
  return total;
}

double multiplies_of(const Model& model, const Layer& layer, const Sequences& group) {
  double total = 0;
  for (const LayerKind kind : layer) {
    total += sublayer_of(kind).multiplies(model, group);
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
  for (const LayerKind kind : kinds_of(model)) {
    if (auto problem = sublayer_of(kind).split_problem(model, sharding)) {
      return problem;
    }
  }
  return {};
}

}  // namespace fabricsim::layers
