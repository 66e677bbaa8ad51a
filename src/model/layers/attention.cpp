// Multi-head and grouped-query attention:
//
//   queries, keys and values -> [norm] -> [rotation] -> attention -> output projection
#include "model/layers/attention_core.hpp"

namespace fabricsim::layers {
namespace {

class AttentionLayer final : public Sublayer {
 public:
  explicit AttentionLayer(Reach reach) : reach_(reach) {}

  void check(const Model& model) const override { check_heads(model); }

  std::optional<SplitProblem> split_problem(const Model& model, const Sharding& sharding) const override {
    return heads_problem(heads_of(model), sharding);
  }

  WeightCount weights(const Model& model) const override {
    const Heads heads = heads_of(model);
    WeightCount count{.matrices = model.hidden * (projected_width(heads) + heads.queries * heads.value_size)};
    count.vectors += model.biased() >= Biases::qkv ? projected_width(heads) : 0;
    count.vectors += model.biased() >= Biases::attention ? model.hidden : 0;
    if (model.qk_norm != QueryKeyNorm::none) {
      const Count normed = model.qk_norm == QueryKeyNorm::head ? 2 : heads.queries + heads.keys;
      count.vectors += model.norm_weights(normed * heads.key_size);
    }
    return count;
  }

  double multiplies(const Model& model, const Sequences& group) const override {
    const Heads heads = heads_of(model);
    return mean_keys(model, group, reach_) * static_cast<double>(heads.queries * (heads.key_size + heads.value_size));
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
    block.linear({setup.tokens(), model.hidden, projected_width(own), Split::columns, 0, adapted});
    add_positions(block, own);
    add_attention_core(block, own, reach_);
    block.linear({setup.tokens(), own.queries * own.value_size, model.hidden, Split::rows, 0, adapted});
  }

 private:
  static Heads heads_of(const Model& model) {
    return {model.heads, model.key_heads(), model.head_size(), model.head_size()};
  }

  static Count projected_width(const Heads& heads) { return (heads.queries + 2 * heads.keys) * heads.key_size; }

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

}  // namespace fabricsim::layers
