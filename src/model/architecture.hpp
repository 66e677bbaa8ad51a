#pragma once

#include "model/block.hpp"

namespace fabricsim {

/// What differs between a transformer and a network for images.
struct Architecture {
  const char* unit;    ///< what a run's length counts: "tokens" or "images"
  bool has_sequences;  ///< and so attention, and layers that can be split over GPUs
  Count default_micro_batch;
  Bytes narrowest_element;  ///< of its matrix products
  bool adaptive_optimizer;  ///< Adam by default, and not SGD

  void (*check)(const Model& model);
  /// Writes out the keys that were left to their defaults.
  void (*fill)(Model& model, bool default_dropout);
  Count (*default_sequence)(const Model& model);
  /// With so many experts in each layer that has them.
  Count (*parameters)(const Model& model, Count experts);
  /// The matrix products that training needs for one sequence or image: forward and backward, with no recomputation,
  /// no padding and no masked scores.
  Flops (*sample_flops)(const layers::LayerSetup& setup);
  layers::Network (*network)(const layers::LayerSetup& setup);
};

const Architecture& architecture_of(const Model& model);

namespace layers {

const Architecture& transformer_architecture();
const Architecture& image_architecture();

}  // namespace layers
}  // namespace fabricsim
