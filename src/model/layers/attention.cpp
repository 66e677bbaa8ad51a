// Multi-head and grouped-query attention, over all tokens, a sliding window, or aligned chunks:
//
//   queries, keys, values [and gates] -> [norm] -> [rotation] -> attention -> [gate] -> output projection
#include <fmt/core.h>

#include "model/layers/attention_core.hpp"

namespace fabricsim::layers {
namespace {

class AttentionLayer final : public Sublayer {
 public:
  explicit AttentionLayer(Reach reach) : reach_(reach) {}

  std::vector<KeyUse> keys() const override {
    return {reach_ == Reach::all ? KeyUse{"full_attention", false} : KeyUse{"window"},
            {"attention_gate", false},
            {"attention_sinks", false}};
  }

  void check(const Model& model) const override {
    if (const Heads heads = heads_of(model); heads.queries % heads.keys != 0) {
      throw InputError("model.full_attention.kv_heads",
                       fmt::format("{} does not divide the {} heads; use a divisor", heads.keys, heads.queries));
    }
  }

  std::optional<SplitProblem> split_problem(const Model& model, const Sharding& sharding) const override {
    return heads_problem(heads_of(model), sharding);
  }

  WeightCount weights(const Model& model) const override {
    const Heads heads = heads_of(model);
    WeightCount count{.matrices = model.hidden * (projected_width(model, heads) + heads.queries * heads.value_size)};
    count.vectors += model.biased() >= Biases::qkv ? projected_width(model, heads) : 0;
    count.vectors += model.biased() >= Biases::attention ? model.hidden : 0;
    count.vectors += model.attention_sinks ? heads.queries : 0;
    if (model.qk_norm == QueryKeyNorm::head || model.qk_norm == QueryKeyNorm::full) {
      const Count normed = model.qk_norm == QueryKeyNorm::head ? 2 : heads.queries + heads.keys;
      count.vectors += model.norm_weights(normed * heads.key_size);
    }
    return count;
  }

  double multiplies(const Model& model, const Sequences& group) const override {
    return mean_keys(model, group, reach_) * static_cast<double>(heads_of(model).multiplies());
  }

  CachedState state(const Model& model, const Sharding& sharding) const override {
    const Heads own = heads_of(model).split(sharding.tensor);
    const Count elements = own.keys * (own.key_size + own.value_size);
    return reach_ == Reach::all ? CachedState{.per_token = elements} : CachedState{.per_recent_token = elements};
  }

  void add(BlockBuilder& block) const override {
    const LayerSetup& setup = block.setup();
    const Model& model = setup.model;
    const bool adapted = setup.recipe.lora.has_value();
    const Heads own = heads_of(model).split(setup.sharding.tensor);
    block.linear({setup.tokens(), model.hidden, projected_width(model, own), Split::columns, 0, adapted});
    add_positions(block, own);
    add_attention_core(block, own, reach_);
    if (model.attention_gate != AttentionGate::none) {
      const Bytes output = setup.activations(setup.tokens(), own.queries * own.value_size);
      const Bytes gates = setup.activations(setup.tokens(), gate_width(model, own));
      block.pointwise(2 * output + gates, 3 * output + 2 * gates);
      block.keep(output + gates);
    }
    block.linear({setup.tokens(), own.queries * own.value_size, model.hidden, Split::rows, 0, adapted});
  }

 private:
  FullAttention differences(const Model& model) const {
    return reach_ == Reach::all ? model.full_attention.value_or(FullAttention{}) : FullAttention{};
  }

  Heads heads_of(const Model& model) const {
    const FullAttention own = differences(model);
    const Count size = own.head_dim.value_or(model.head_size());
    return {model.heads, own.kv_heads.value_or(model.key_heads()), size, size};
  }

  static Count gate_width(const Model& model, const Heads& heads) {
    const Count of_head = model.attention_gate == AttentionGate::full ? heads.value_size : 1;
    return model.attention_gate == AttentionGate::none ? 0 : heads.queries * of_head;
  }

  Count projected_width(const Model& model, const Heads& heads) const {
    return (heads.queries + (differences(model).keys_as_values ? 1 : 2) * heads.keys) * heads.key_size +
           gate_width(model, heads);
  }

  Reach reach_;
};

}  // namespace

const Sublayer& attention_layer() {
  static const AttentionLayer layer(Reach::all);
  return layer;
}

const Sublayer& sliding_attention_layer() {
  static const AttentionLayer layer(Reach::window);
  return layer;
}

const Sublayer& chunked_attention_layer() {
  static const AttentionLayer layer(Reach::chunk);
  return layer;
}

}  // namespace fabricsim::layers
