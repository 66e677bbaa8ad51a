#pragma once

#include <optional>

#include "core/quantity.hpp"

// The sizes that only some kinds of layer have. scenario/keys/layer_keys.cpp explains every field.
namespace fabricsim {

/// Attention whose queries, keys and values pass through low-rank projections.
struct LatentAttention {
  Count query_rank = 0;  ///< 0: queries are projected directly
  Count kv_rank = 512;
  Count rope_dim = 64;  ///< the part of head_dim that carries positions, shared by all heads' keys
  Count value_dim = 128;
};

/// Where the layers that see every token differ from those with a window.
struct FullAttention {
  std::optional<Count> heads;
  std::optional<Count> head_dim;
  std::optional<Count> kv_heads;
  bool keys_as_values = false;
};

/// What picks the keys of sparse attention.
struct Indexer {
  Count heads = 64;
  Count head_dim = 128;
  Count picks = 2048;
  Count block = 1;
};

struct CompressedAttention {
  Count query_rank = 1024;
  Count output_groups = 8;
  Count output_rank = 1024;
  Count ratio = 128;
  Count sparse_ratio = 4;
};

struct LinearAttention {
  Count heads = 32;
  std::optional<Count> key_heads;
  Count key_dim = 128;
  Count value_dim = 128;
  Count convolution = 4;
  bool full_gate = false;
};

struct Mamba {
  Count heads = 128;
  Count head_dim = 64;
  Count groups = 8;
  Count state = 128;
  Count convolution = 4;
  Count chunk = 128;
};

}  // namespace fabricsim
