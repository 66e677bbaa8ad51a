#include "model/model.hpp"

#include <fmt/core.h>

#include "model/architecture.hpp"

namespace fabricsim {
namespace {

void check_expert_keys(const Model& model) {
  if (model.experts == 0) {
    if (model.experts_per_token || model.expert_ffn || model.expert_latent || model.shared_expert_ffn > 0 ||
        model.dense_layers > 0 || model.experts_every > 1 || model.router_bias || model.shared_expert_gate ||
        model.nodes_per_token > 0) {
      throw InputError("model.experts", "is missing, but other keys describe experts; give their number");
    }
    return;
  }
  if (model.active_experts() > model.experts) {
    throw InputError("model.experts_per_token", fmt::format("{} is more than the {} experts; use at most {}",
                                                            model.active_experts(), model.experts, model.experts));
  }
}

Count parameters_with(const Model& model, Count experts) {
  check_model(model);
  return architecture_of(model).parameters(model, experts);
}

}  // namespace

const Architecture& architecture_of(const Model& model) {
  return model.blocks.empty() ? layers::transformer_architecture() : layers::image_architecture();
}

void check_model(const Model& model) {
  check_expert_keys(model);
  architecture_of(model).check(model);
}

Count parameter_count(const Model& model) { return parameters_with(model, model.experts); }

Count active_parameter_count(const Model& model) { return parameters_with(model, model.active_experts()); }

}  // namespace fabricsim
