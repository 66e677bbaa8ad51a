// Routed experts:
//
//   router -> permute -> dispatch (all-to-all) -> [gather] -> grouped GEMMs -> [reduce] -> combine -> unpermute
//
// The gather and the reduction exist where each expert's matrices are split too. Latent experts narrow the tokens
// before they are permuted, and widen them again at the end.
#include <algorithm>
#include <cmath>

#include "model/layers/mlp.hpp"
#include "model/served/served_experts.hpp"

namespace fabricsim::layers {
namespace {

/// Softmax, top-k, the counts for each expert, the balancing loss and the sort by expert, as Megatron issues them.
constexpr double routing_calls = 16;

/// Each tensor rank routes its own slice of the tokens.
Count routed_tokens(const LayerSetup& setup) { return ceil_div(setup.tokens(), setup.sharding.tensor); }

/// The all-to-all buffer of the fullest GPU, which the others wait for.
Bytes dispatch_size(const LayerSetup& setup) {
  const auto copies = static_cast<double>(setup.model.active_experts());
  return copies * setup.recipe.expert_imbalance * setup.activations(routed_tokens(setup), setup.model.routed_width());
}

std::optional<TokenRouting> token_routing(const LayerSetup& setup) {
  const TokenRouting routing{static_cast<int>(setup.model.active_experts()),
                             static_cast<int>(setup.model.nodes_per_token)};
  return setup.recipe.deduplicate_dispatch ? std::optional(routing) : std::nullopt;
}

/// A dispatch and a combine. Tokens on their way to a GEMM may travel in its precision; what is summed travels wide.
struct TokenExchanges {
  Exchange fed;
  Exchange summed;
};

TokenExchanges token_exchanges(const LayerSetup& setup, double share, bool in_background) {
  const Recipe& recipe = setup.recipe;
  const Exchange summed{Peers::expert, Operation::all_to_all, share * dispatch_size(setup), in_background,
                        token_routing(setup)};
  Exchange fed = summed;
  fed.size *= recipe.narrow_dispatch ? element_size(recipe.matmul) / element_size(recipe.wide) : 1;
  return {fed, summed};
}

void add_experts(BlockBuilder& block) {
  const LayerSetup& setup = block.setup();
  const Model& model = setup.model;
  const Sharding& sharding = setup.sharding;
  const Count tokens = routed_tokens(setup);
  const Count local_experts = model.experts / sharding.expert;
  const double assignments = static_cast<double>(tokens * model.active_experts()) * sharding.expert_tensor;
  const auto rows =
      static_cast<Count>(std::ceil(assignments * setup.recipe.expert_imbalance / static_cast<double>(local_experts)));
  const Count width = model.routed_width();
  const Bytes own = setup.activations(tokens, width);
  const Bytes permuted = static_cast<double>(model.active_experts()) * own;
  const Bytes received = setup.activations(rows * local_experts, width);
  const double exposed = setup.recipe.overlaps_experts ? 1 - setup.recipe.expert_share : 1;
  const TokenExchanges exchanges = token_exchanges(setup, exposed, false);
  const auto all_to_all = [&](const Exchange& forward, const Exchange& backward) {
    if (exposed > 0 && sharding.expert > 1) {
      block.forward({forward});
      block.backward({backward});
    }
  };
  // What arrives is in order of its sender, and a grouped GEMM needs it in order of its expert. A token that
  // travels once is copied for its experts where it arrives, which sorts it too.
  const bool regroups =
      sharding.expert * sharding.expert_tensor > 1 && local_experts > 1 && !setup.recipe.deduplicate_dispatch;
  const Bytes regrouping = regroups ? 2 * received : Bytes(0);

  if (model.shared_expert_ffn > 0) {
    add_mlp(block, model.shared_expert_ffn);
  }
  const Count scores = model.experts + (model.shared_expert_gate ? 1 : 0);
  block.linear({.tokens = tokens, .inputs = model.hidden, .outputs = scores, .wide = true});
  const Bytes routing = 4 * setup.activations(tokens, model.experts);
  block.pointwise(routing, routing, routing_calls);
  if (model.expert_latent) {
    block.linear({tokens, model.hidden, width});
  }
  block.dedicated(setup.recipe.kernels.routing_passes, own + permuted, own + permuted);
  all_to_all(exchanges.fed, exchanges.summed);
  block.exchange(Peers::expert_tensor, Operation::all_gather, received);
  block.dedicated(setup.recipe.kernels.routing_passes, regrouping, regrouping);
  add_two_matrices(block, {rows, width, 0, Split::none, local_experts},
                   {rows, ceil_div(model.expert_width(), sharding.expert_tensor), width, Split::none, local_experts});
  block.dedicated(setup.recipe.kernels.routing_passes, regrouping, regrouping);
  block.exchange(Peers::expert_tensor, Operation::reduce_scatter, received);
  all_to_all(exchanges.summed, exchanges.fed);
  block.dedicated(setup.recipe.kernels.routing_passes, own + permuted, own + permuted);
  if (model.expert_latent) {
    block.linear({tokens, width, model.hidden});
  }
  if (!sharding.sequence_parallel) {
    block.exchange(Peers::tensor, Operation::all_gather, setup.activations(setup.tokens(), model.hidden));
  }
}

Program hidden_expert_traffic(const LayerSetup& setup) {
  if (!setup.recipe.overlaps_experts || setup.sharding.expert == 1) {
    return {};
  }
  const auto [fed, summed] = token_exchanges(setup, setup.recipe.expert_share, true);
  return {fed, summed};
}

class ExpertsLayer final : public Sublayer {
 public:
  std::vector<KeyUse> keys() const override { return {{"experts"}}; }

  WeightCount weights(const Model& model) const override {
    const WeightCount shared = mlp_weights(model, model.hidden, model.shared_expert_ffn);
    const WeightCount routed = mlp_weights(model, model.routed_width(), model.expert_width());
    const Count scores = model.experts + (model.shared_expert_gate ? 1 : 0);
    return {.matrices = shared.matrices + model.hidden * (scores + 2 * model.expert_latent.value_or(0)),
            .vectors = shared.vectors + (model.router_bias ? model.experts : 0),
            .expert_matrices = routed.matrices,
            .expert_vectors = routed.vectors};
  }

  void add(BlockBuilder& block) const override {
    if (!block.setup().recipe.trains) {
      add_served_experts(block);
      return;
    }
    const BlockBuilder::Mark start = block.mark();
    add_experts(block);
    block.recompute_module(Module::experts, start, block.setup().residual_stream());
  }
  Program hidden_traffic(const LayerSetup& setup) const override { return hidden_expert_traffic(setup); }
};

}  // namespace

const Sublayer& experts_layer() {
  static const ExpertsLayer layer;
  return layer;
}

}  // namespace fabricsim::layers
