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

/// Layers count from 0.
Layer layer_at(const Model& model, int index);
std::vector<Layer> layers_of(const Model& model);

/// Of the residual stream.
int norms_of(const Model& model, const Layer& layer);
/// Of its parts and their norms.
WeightCount weights_of(const Model& model, const Layer& layer);

/// Of all layers together.
CachedState cached_state(const Model& model, const Sharding& sharding);

/// Why some layer of a checked model cannot be split so; nothing if all can.
std::optional<SplitProblem> split_problem(const Model& model, const Sharding& sharding);

Network transformer_network(const LayerSetup& setup);

}  // namespace fabricsim::layers
