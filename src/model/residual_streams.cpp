#include "model/residual_streams.hpp"

namespace fabricsim::layers {
namespace {

/// Each stream's share in the input and of the output, and in each other stream.
Count mixing_factors(const Model& model, StreamUse use) {
  return model.residual_streams * (use == StreamUse::at_end ? 1 : model.residual_streams + 2);
}

}  // namespace

WeightCount stream_weights(const Model& model, StreamUse use) {
  if (model.residual_streams == 1) {
    return {};
  }
  const Count factors = mixing_factors(model, use);
  const Count scales = use == StreamUse::at_end ? 1 : 3;
  return {.matrices = factors * model.residual_streams * model.hidden, .vectors = factors + scales};
}

void read_streams(BlockBuilder& block, StreamUse use) {
  const LayerSetup& setup = block.setup();
  const Model& model = setup.model;
  if (model.residual_streams == 1) {
    return;
  }
  block.linear({.tokens = setup.residual_tokens(),
                .inputs = model.residual_streams * model.hidden,
                .outputs = mixing_factors(model, use),
                .wide = true});
  const Bytes one = setup.activations(setup.residual_tokens(), model.hidden);
  block.pointwise(setup.residual_stream() + one, 2 * setup.residual_stream() + one, 3);
  block.keep(use == StreamUse::at_end ? Bytes(0) : one);  // the part's result, for its shares' gradients
}

}  // namespace fabricsim::layers
