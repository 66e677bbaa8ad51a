#pragma once

#include "model/layer_list.hpp"

// The blocks of a transformer.
namespace fabricsim::layers {

Learning learning_above_frozen(const LayerSetup& setup);

Block layer_block(const LayerSetup& setup, const Layer& layer, bool frozen, bool recomputed);

/// The last norm, the output layer and the loss. With `again`, an earlier block holds the output layer's matrix.
Block loss_block(const LayerSetup& setup, bool again);

/// The embedding with any vision tower before it, each layer, and the loss with any multi-token prediction after it.
Network transformer_network(const LayerSetup& setup);

}  // namespace fabricsim::layers
