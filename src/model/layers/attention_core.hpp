#pragma once

#include "model/layers/sublayer.hpp"

// What the kinds of softmax attention share: scores, their weighted sum, and the traffic of context parallelism.
namespace fabricsim::layers {

/// Which of the tokens before it a query sees: all, or the last `Model::window`.
enum class Reach { all, window };

/// A layer's heads before any split.
struct Heads {
  Count queries = 1;
  Count keys = 1;
  Count key_size = 128;
  Count value_size = 128;

  /// Those of one tensor rank.
  Heads split(int tensor) const { return {queries / tensor, ceil_div(keys, tensor), key_size, value_size}; }
};

/// The keys that a query attends to, as a mean over the new tokens.
double mean_keys(const Model& model, const Sequences& group, Reach reach);

void check_heads(const Model& model);
std::optional<SplitProblem> heads_problem(const Heads& heads, const Sharding& sharding);

/// The norm of queries and keys and their rotation, where the model has them. `own` are one tensor rank's heads.
void add_positions(BlockBuilder& block, const Heads& own);
void add_attention_core(BlockBuilder& block, const Heads& own, Reach reach);

}  // namespace fabricsim::layers
