#pragma once

#include "model/layer_list.hpp"

// Multi-token prediction (DeepSeek-V3, arXiv 2412.19437). Each depth joins the last hidden state with the next token's
// embedding, and takes that through one more layer and the shared output layer.
namespace fabricsim::layers {

Layer multi_token_layer(const Model& model);

/// Of one depth, with its layer.
WeightCount multi_token_weights(const Model& model);

/// Adds every depth after the model's own loss.
void add_multi_token(Block& loss, const LayerSetup& setup);

}  // namespace fabricsim::layers
