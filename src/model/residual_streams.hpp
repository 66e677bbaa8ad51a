#pragma once

#include "model/layers/sublayer.hpp"

// Hyper-connections (arXiv 2512.24880): several residual streams side by side. Small matrices say how much of each a
// part of a layer reads, how much of its result each gets, and how they mix. With one stream there are none.
namespace fabricsim::layers {

/// After the last layer the streams are only read.
enum class StreamUse { around_part, at_end };

WeightCount stream_weights(const Model& model, StreamUse use);
void read_streams(BlockBuilder& block, StreamUse use);

}  // namespace fabricsim::layers
