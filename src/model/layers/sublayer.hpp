#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/block_builder.hpp"

namespace fabricsim::layers {

/// The parameters of a whole sublayer, before any sharding.
struct WeightCount {
  Count matrices = 0;
  Count vectors = 0;          ///< biases, norms and the like
  Count expert_matrices = 0;  ///< of one routed expert
  Count expert_vectors = 0;

  Count matrices_with(Count experts) const { return matrices + experts * expert_matrices; }
  Count vectors_with(Count experts) const { return vectors + experts * expert_vectors; }
  Count with(Count experts) const { return matrices_with(experts) + vectors_with(experts); }

  WeightCount& operator+=(const WeightCount& other) {
    matrices += other.matrices;
    vectors += other.vectors;
    expert_matrices += other.expert_matrices;
    expert_vectors += other.expert_vectors;
    return *this;
  }
};

/// The elements that one GPU keeps of one sequence, so that it can go on with it later.
struct CachedState {
  Count per_token = 0;
  Count per_recent_token = 0;  ///< for the last `Model::window` tokens alone
  Count fixed = 0;
};

/// Why a sublayer cannot be split so.
struct SplitProblem {
  const char* degree;  ///< "tensor" or "context"
  std::string problem;
};

/// Where a tensor group, and with `by_context` a context group too, cannot share out `count` of a layer's `things`.
std::optional<SplitProblem> share_problem(Count count, const char* things, const Sharding& sharding, bool by_context);

/// One of the model's keys that not every kind reads.
struct KeyUse {
  std::string_view name;
  bool needed = true;
};

/// One kind of a layer's parts, from just after a norm to just before the residual addition.
class Sublayer {
 public:
  virtual ~Sublayer() = default;

  virtual std::vector<KeyUse> keys() const { return {}; }
  /// Throws an InputError, naming the key, if those keys disagree with the model's others.
  virtual void check(const Model& /*model*/) const {}
  virtual std::optional<SplitProblem> split_problem(const Model& /*model*/, const Sharding& /*sharding*/) const {
    return {};
  }

  virtual WeightCount weights(const Model& model) const = 0;
  /// Those of the forward pass that use no weight, for each new token.
  virtual double multiplies(const Model& /*model*/, const Sequences& /*group*/) const { return 0; }
  virtual CachedState state(const Model& /*model*/, const Sharding& /*sharding*/) const { return {}; }

  /// Writes its kernels, traffic and memory.
  virtual void add(BlockBuilder& block) const = 0;
  /// Exchanges that start with either pass of its layer, and go on beside it.
  virtual Program hidden_traffic(const LayerSetup& /*setup*/) const { return {}; }
};

}  // namespace fabricsim::layers
