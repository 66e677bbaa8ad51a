#pragma once

#include <array>
#include <compare>
#include <vector>

#include "model/layers/sublayer.hpp"

// A transformer as a list of layers.
namespace fabricsim::layers {

/// One or two parts, each between a norm and a residual addition. As a rule the first mixes tokens, and the second
/// works on each token alone.
struct Layer {
  std::array<LayerKind, 2> slots{};
  std::size_t size = 2;

  const LayerKind* begin() const { return slots.data(); }
  const LayerKind* end() const { return slots.data() + size; }
  auto operator<=>(const Layer&) const = default;
};

Layer layer_with(const std::vector<LayerKind>& parts);

/// Layers count from 0.
Layer layer_at(const Model& model, int index);
std::vector<Layer> layers_of(const Model& model);

/// Each kind that the model's keys name, once, even if its layers end before they reach it.
std::vector<LayerKind> kinds_of(const Model& model);

/// Throws an InputError, naming the key, for a list of kinds that lacks keys, or leaves some without effect.
void check_layer_kinds(const Model& model);

/// Of the residual stream.
int norms_of(const Model& model, const Layer& layer);
/// Of its parts and what stands between them.
WeightCount weights_of(const Model& model, const Layer& layer);
/// Those of the forward pass that use no weight, for each new token.
double multiplies_of(const Model& model, const Layer& layer, const Sequences& group);

/// Of all layers together.
CachedState cached_state(const Model& model, const Sharding& sharding);

/// Why some layer of a checked model cannot be split so; nothing if all can.
std::optional<SplitProblem> split_problem(const Model& model, const Sharding& sharding);

}  // namespace fabricsim::layers
