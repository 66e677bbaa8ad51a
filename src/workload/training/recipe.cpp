#include "workload/training/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fabricsim::trainer {
namespace {

void check_attention_precision(const Setup& setup, const std::vector<Hardware::Share>& gpus) {
  constexpr const char* key = "training.attention_precision";
  const Precision wanted = setup.training.attention_precision.value_or(setup.wide);
  if (wanted == setup.wide) {
    return;
  }
  if (wanted != Precision::fp8) {
    throw InputError(
        key, fmt::format("attention runs in fp8, or in {} as the activations; use one of those", name_of(setup.wide)));
  }
  for (const Hardware::Share& share : gpus) {
    if (!supports(*share.gpu, wanted)) {
      throw InputError(key, fmt::format("the {} has no fp8; remove it", share.gpu->name));
    }
  }
  if (!setup.flash_attention) {
    throw InputError(key, "only fused attention runs in fp8; set training.flash_attention, or remove it");
  }
}

/// The compiler fuses each run of a layer's memory-bound operations, and keeps no tensor between them.
void compile(Recipe& recipe) {
  FrameworkKernels& kernels = recipe.kernels;
  recipe.compiled = true;
  for (double* passes : {&kernels.pointwise_passes, &kernels.image_passes, &kernels.cast_passes}) {
    *passes = std::min(*passes, kernels.compiled_passes);
  }
  recipe.kept_activations = std::min(1.0, recipe.kept_activations);
}

}  // namespace

void check_recipe(const Setup& setup, const std::vector<Hardware::Share>& gpus) {
  const Precision moments = setup.training.optimizer_precision;
  if (moments != Precision::fp32 && moments != Precision::bf16 && moments != Precision::fp16) {
    throw InputError("training.optimizer_precision",
                     fmt::format("moments in {} are not modelled; use fp32, bf16 or fp16", name_of(moments)));
  }
  check_attention_precision(setup, gpus);
}

Recipe recipe_of(const Setup& setup) {
  const Training& training = setup.training;
  const Framework& framework = setup.framework;
  Recipe recipe{.matmul = setup.matmul,
                .wide = setup.wide,
                .flash_attention = setup.flash_attention,
                .scaling = training.scaling.value_or(Scaling::tensor),
                .kernels = framework.kernels,
                .tensor_overlap = framework.overlap.tensor,
                .tensor_share = framework.overlap.tensor_share,
                .context_exchange = training.context_exchange,
                // A schedule that pairs passes hides the traffic itself.
                .overlaps_experts = framework.overlap.experts && !rule_of(setup.layout.schedule).pairs_passes,
                .expert_share = framework.overlap.expert_share,
                .deduplicate_dispatch = framework.communication.deduplicate_dispatch,
                .narrow_dispatch = framework.communication.narrow_dispatch.value_or(framework.overlap.experts),
                .shard_logits = framework.communication.shard_logits,
                .expert_imbalance = training.expert_imbalance,
                .lora = training.lora,
                .frozen_layers = training.frozen_layers,
                .dropout = setup.dropout,
                .recompute = training.recompute,
                .recompute_layers = training.recompute_layers,
                .recompute_modules = Modules(training.recompute_modules),
                .offloaded_share = training.offload == Offload::activations ? framework.memory.offload_share : 0,
                .casts_weights = setup.zero == 3 && !setup.gathers_narrow(),
                .orthogonalises = setup.optimizer == Optimizer::muon,
                .loss_chunks = training.loss_chunks,
                .loss_in_place = framework.memory.loss_in_place || training.compile,
                .gradient_size = setup.gradient_size(),
                .splits_backward = setup.splits_backward(),
                .kept_activations = framework.memory.kept_activations,
                .narrow_activation_inputs = framework.memory.narrow_activation_inputs};
  if (training.attention_precision.value_or(setup.wide) != setup.wide) {
    recipe.narrow_attention = training.attention_precision;
  }
  const bool has_liger =
      recipe.kernels.fused_loss && recipe.kernels.fuses_with_liger && setup.architecture.has_sequences;
  if (training.compile || has_liger) {
    compile(recipe);
  }
  if (has_liger) {
    // Its loss holds no more logits than there are hidden states.
    recipe.loss_chunks =
        std::max(recipe.loss_chunks, static_cast<int>(ceil_div(setup.model.vocab, setup.model.hidden)));
  }
  return recipe;
}

}  // namespace fabricsim::trainer
