#pragma once

#include <array>
#include <cstddef>

namespace fabricsim {

// The list of the kinds of layer: each one's identifier, and its name in `model.layer_kinds`. A file beside this one
// defines `const Sublayer& IDENTIFIER_layer()`.
#define FABRICSIM_LAYER_KINDS(KIND)                                \
  KIND(attention, "attention")                                     \
  KIND(sliding_attention, "sliding-attention")                     \
  KIND(chunked_attention, "chunked-attention")                     \
  KIND(latent_attention, "latent-attention")                       \
  KIND(sliding_latent_attention, "sliding-latent-attention")       \
  KIND(sparse_attention, "sparse-attention")                       \
  KIND(shared_sparse_attention, "shared-sparse-attention")         \
  KIND(block_sparse_attention, "block-sparse-attention")           \
  KIND(compressed_attention, "compressed-attention")               \
  KIND(compressed_sparse_attention, "compressed-sparse-attention") \
  KIND(uncompressed_attention, "uncompressed-attention")           \
  KIND(gated_delta_net, "gated-delta-net")                         \
  KIND(kimi_delta_attention, "kimi-delta-attention")               \
  KIND(mamba, "mamba-2")                                           \
  KIND(mlp, "mlp")                                                 \
  KIND(experts, "experts")

#define FABRICSIM_ENUMERATOR(identifier, name) identifier,
enum class LayerKind { FABRICSIM_LAYER_KINDS(FABRICSIM_ENUMERATOR) };
#undef FABRICSIM_ENUMERATOR

#define FABRICSIM_NAME(identifier, name) name,
constexpr auto names_of(LayerKind /*tag*/) { return std::array{FABRICSIM_LAYER_KINDS(FABRICSIM_NAME)}; }
#undef FABRICSIM_NAME

namespace layers {

class Sublayer;

#define FABRICSIM_DECLARATION(identifier, name) const Sublayer& identifier##_layer();
FABRICSIM_LAYER_KINDS(FABRICSIM_DECLARATION)
#undef FABRICSIM_DECLARATION

inline const Sublayer& sublayer_of(LayerKind kind) {
#define FABRICSIM_FUNCTION(identifier, name) identifier##_layer,
  static constexpr std::array functions{FABRICSIM_LAYER_KINDS(FABRICSIM_FUNCTION)};
#undef FABRICSIM_FUNCTION
  return functions[static_cast<std::size_t>(kind)]();
}

}  // namespace layers
}  // namespace fabricsim
