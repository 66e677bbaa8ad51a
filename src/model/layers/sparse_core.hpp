#pragma once

#include "model/layers/attention_core.hpp"

// What the kinds of attention share in which every head reads one vector as its key and value, and each token reads
// only some of those vectors.
namespace fabricsim::layers {

/// Of the vectors that a new token can reach, as means over a group.
struct Picks {
  double read = 0;
  double among = 0;
};

/// `own` are one tensor rank's heads.
void add_picked_attention(BlockBuilder& block, const Sequences& group, const Heads& own, const Picks& picks);

/// Every context rank gets `width` elements for each token of the others; backward, their gradients go home.
void gather_keys(BlockBuilder& block, double width);

/// An indexer's queries, from a latent of `rank`, and the weights of its heads.
Count indexer_matrices(const Model& model, Count rank);
double indexer_multiplies(const Model& model, double candidates);
/// Scores the keys that stand for `ratio` tokens each, and keeps the best. Each tensor rank does all of it.
void add_indexer(BlockBuilder& block, Count rank, Count ratio);

}  // namespace fabricsim::layers
