#pragma once

#include <vector>

#include "model/model.hpp"
#include "model/recipe.hpp"

namespace fabricsim::layers {

/// The ranks of a stage that a collective joins. Layers use the first four.
enum class Peers { tensor, context, expert, expert_tensor, shard, replica, expert_shard, expert_replica, host, site };
inline constexpr std::size_t kinds_of_peers = static_cast<std::size_t>(Peers::site) + 1;

/// How a layer is split over GPUs.
struct Sharding {
  int tensor = 1;
  int context = 1;
  int expert = 1;
  int expert_tensor = 1;
  bool sequence_parallel = false;
  bool pipelined = false;  ///< the embedding and the output layer are on different GPUs
  int domain_size = 1;     ///< consecutive ranks that share an NVLink domain

  int size_of(Peers peers) const;
};

/// Sequences of one shape.
struct Sequences {
  Count count = 1;
  Count new_tokens = 1;     ///< of each, that pass through the layers now; 1 for an image
  Count cached_tokens = 0;  ///< of each, that came before them
  Count document = 0;       ///< tokens in each of the documents packed into it, which do not see one another; 0: all
};

/// What passes through the layers at once. Training has one group; a server mixes prompts with decoding.
struct BatchShape {
  std::vector<Sequences> groups;

  Count sequences() const;
};

/// All that a layer's kernels, traffic and memory depend on. The model must outlive it.
struct LayerSetup {
  const Model& model;
  Sharding sharding;
  BatchShape batch;
  Recipe recipe;

  /// On one GPU, inside the tensor-parallel part of a layer.
  Count tokens(const Sequences& group) const { return group.count * ceil_div(group.new_tokens, sharding.context); }
  Count tokens() const;
  /// The same outside it, where norms and residuals are.
  Count residual_tokens() const { return sharding.sequence_parallel ? ceil_div(tokens(), sharding.tensor) : tokens(); }
  /// One tensor rank's rows of the padded vocabulary.
  Count vocab_rows() const;

  Bytes activations(Count rows, Count width) const {
    return element_size(recipe.wide) * static_cast<double>(rows) * static_cast<double>(width);
  }
  /// What one GPU hands from a layer to the next.
  Bytes residual_stream() const { return activations(residual_tokens(), model.residual_streams * model.hidden); }
};

}  // namespace fabricsim::layers
