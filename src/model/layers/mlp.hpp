#pragma once

#include "model/layers/sublayer.hpp"

// A feed-forward network, which is also what an expert is.
namespace fabricsim::layers {

/// Of one that is `width` wide inside and `outer` wide at both ends.
WeightCount mlp_weights(const Model& model, Count outer, Count width);

/// Up, the activation, and down. The outputs of `up` follow from the inputs of `down`.
void add_two_matrices(BlockBuilder& block, Linear up, const Linear& down);

/// On every token, split over the tensor group.
void add_mlp(BlockBuilder& block, Count width);

}  // namespace fabricsim::layers
