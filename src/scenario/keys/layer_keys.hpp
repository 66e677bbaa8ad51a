#pragma once

#include "model/model.hpp"
#include "scenario/key.hpp"

namespace fabricsim {

// The largest sizes keep every count of parameters within 63 bits.
inline constexpr double most_model_layers = 2048;
inline constexpr double most_model_hidden = 1 << 17;
inline constexpr double most_model_ffn = 1 << 20;
inline constexpr double most_model_heads = 4096;
inline constexpr double most_model_experts = 4096;
inline constexpr double most_model_rows = 1 << 24;

Keys keys_of(LayerGroup& group);
Keys keys_of(LatentAttention& latent);
Keys keys_of(FullAttention& full);
Keys keys_of(Indexer& indexer);
Keys keys_of(CompressedAttention& sizes);
Keys keys_of(LinearAttention& sizes);
Keys keys_of(Mamba& sizes);
Keys keys_of(Vision& vision);

}  // namespace fabricsim
