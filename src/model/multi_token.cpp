#include "model/multi_token.hpp"

#include "model/residual_streams.hpp"
#include "model/transformer_network.hpp"

namespace fabricsim::layers {
namespace {

Block joining_block(const LayerSetup& setup) {
  const Model& model = setup.model;
  BlockBuilder block(setup, learning_above_frozen(setup));
  Embedding lookup{.tokens = setup.residual_tokens(), .hidden = model.hidden, .precision = setup.recipe.wide};
  block.forward({Launch{.kernel = lookup, .host_calls = 4}});
  lookup.backward = true;
  block.backward({Launch{.kernel = lookup, .host_calls = 2}});
  block.add_weights({.dense = static_cast<double>(2 * model.norm_weights(model.hidden))}, block.trains(), 0);
  block.norm(setup.residual_tokens(), model.hidden);
  block.norm(setup.residual_tokens(), model.hidden);
  block.linear({setup.residual_tokens(), 2 * model.hidden, model.hidden});
  return block.finish();
}

}  // namespace

Layer multi_token_layer(const Model& model) {
  return model.mtp_parts.empty() ? layer_at(model, model.layers - 1) : layer_with(model.mtp_parts);
}

WeightCount multi_token_weights(const Model& model) {
  WeightCount count = weights_of(model, multi_token_layer(model));
  count += stream_weights(model, StreamUse::at_end);
  count += {.matrices = 2 * model.hidden * model.hidden, .vectors = 3 * model.norm_weights(model.hidden)};
  return count;
}

void add_multi_token(Block& loss, const LayerSetup& setup) {
  const Model& model = setup.model;
  const Recipe& recipe = setup.recipe;
  // A server runs these layers only to draft tokens.
  if (model.mtp_layers == 0 || !recipe.trains) {
    return;
  }
  if (setup.sharding.pipelined && !model.tied_embeddings) {
    BlockBuilder copy(setup, learning_above_frozen(setup));  // of the embedding, which is on another stage
    copy.add_weights({.dense = static_cast<double>(setup.vocab_rows() * model.hidden)}, copy.trains(), 1);
    extend(loss, copy.finish());
  }
  Block depth = joining_block(setup);
  const bool recomputed = recipe.recompute == Recompute::full && recipe.recompute_layers.value_or(model.layers) > 0;
  extend(depth, layer_block(setup, multi_token_layer(model), false, recomputed));
  extend(depth, loss_block(setup, true));
  for (int index = 0; index < model.mtp_layers; ++index) {
    extend(loss, depth);
  }
}

}  // namespace fabricsim::layers
