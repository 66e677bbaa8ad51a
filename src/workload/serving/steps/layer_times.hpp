#pragma once

#include <optional>
#include <unordered_map>

#include "model/layer_list.hpp"
#include "workload/serving/steps/exchange_timer.hpp"
#include "workload/serving/steps/served_kernels.hpp"
#include "workload/serving/steps/step_shape.hpp"

namespace fabricsim::server {

/// What all of a model's layers take on one replica. Each size is timed once, and only at the knots.
class LayerTimes {
 public:
  LayerTimes(const ReplicaSetup& setup, ServedKernels kernels, ExchangeTimer& exchanges);

  /// All that follows from one attention rank's number of tokens.
  StepParts by_tokens(double tokens) { return between(&TokenTimes::layers, tokens); }
  /// The routed experts, for the tokens of all attention ranks.
  StepParts routed(double tokens) { return between(&TokenTimes::routed, tokens); }
  /// The logits of so many tokens, and their sampling.
  StepParts logits(double tokens) { return between(&TokenTimes::logits, tokens); }
  /// Attention and recurrences.
  Seconds by_sequences(double count, double new_tokens, double cached_tokens, bool decodes);
  /// A vision tower on the images of one prompt.
  const StepParts& vision() const { return vision_; }
  /// What the host takes to issue a step's kernels one by one.
  Seconds launches() const { return launches_; }

 private:
  struct TokenTimes {
    StepParts layers;
    StepParts routed;
    StepParts logits;
  };

  StepParts between(StepParts TokenTimes::*part, double tokens);
  TokenTimes token_times(Count tokens);
  Seconds sequence_time(const layers::Sequences& group, bool decodes);
  /// Adds the kernels of a scope, and with `Scope::tokens` the exchanges.
  void add_program(StepParts& parts, const layers::Program& program, layers::Scope scope, double times,
                   bool decodes = false);

  const ReplicaSetup& setup_;
  ServedKernels kernels_;
  ExchangeTimer& exchanges_;
  std::map<layers::Layer, int> layers_;  ///< how many of each
  std::vector<std::optional<TokenTimes>> by_tokens_;
  std::unordered_map<int, Seconds> by_sequences_;
  StepParts vision_;
  Seconds launches_;
  int expert_layers_ = 0;
};

}  // namespace fabricsim::server
