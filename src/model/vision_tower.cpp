#include "model/vision_tower.hpp"

#include <fmt/core.h>

#include "core/format.hpp"
#include "model/transformer_network.hpp"

namespace fabricsim::layers {
namespace {

/// Its layers, as a model of their own.
Model encoder_of(const Vision& vision) {
  Model encoder;
  encoder.layers = vision.layers;
  encoder.hidden = vision.hidden;
  encoder.heads = vision.heads;
  encoder.head_dim = vision.head_dim;
  encoder.norm = vision.norm;
  encoder.biases = vision.biases;
  encoder.ffn = vision.ffn;
  encoder.gated = vision.gated;
  encoder.norms_per_layer = vision.norms_per_layer;
  encoder.qk_norm = vision.qk_norm;
  encoder.encoder = true;
  return encoder;
}

struct ProjectorMatrix {
  Count inputs = 1;
  Count outputs = 1;
  Count patches = 1;  ///< for each of its rows
};

std::vector<ProjectorMatrix> projector_of(const Model& model) {
  const Vision& vision = model.vision.value();
  std::vector<ProjectorMatrix> matrices;
  Count inputs = vision.hidden;
  for (int index = 0; index <= std::ssize(vision.projector); ++index) {
    inputs *= index == vision.merge_after && !vision.pools ? vision.merge : 1;
    const Count outputs = index < std::ssize(vision.projector) ? vision.projector[index] : model.hidden;
    matrices.push_back({inputs, outputs, index < vision.merge_after ? 1 : vision.merge});
    inputs = outputs;
  }
  return matrices;
}

WeightCount projector_weights(const Model& model) {
  const Vision& vision = model.vision.value();
  WeightCount count;
  for (const auto& [inputs, outputs, patches] : projector_of(model)) {
    count += {.matrices = vision.projectors * inputs * outputs,
              .vectors = vision.projector_biases ? vision.projectors * outputs : 0};
  }
  return count;
}

Count image_tokens(const Vision& vision) { return ceil_div(vision.patches, vision.merge); }

/// No gradient gets past adapters' frozen weights, or frozen layers, to what comes before them.
bool gets_gradients(const Recipe& recipe) { return recipe.trains && !recipe.lora && recipe.frozen_layers == 0; }

Block patch_block(const LayerSetup& tower, const Vision& vision, bool frozen) {
  BlockBuilder block(tower, frozen ? Learning::none : Learning::trains);
  block.add_weights({.dense = static_cast<double>(vision.positions * vision.hidden + vision.other_parameters)}, !frozen,
                    0);
  block.linear(
      {.tokens = tower.residual_tokens(), .inputs = vision.patch_inputs, .outputs = vision.hidden, .wide = true});
  block.pointwise(3 * tower.residual_stream(), tower.residual_stream());
  return block.finish();
}

Block projector_block(const LayerSetup& tower, const Model& model) {
  const Vision& vision = model.vision.value();
  BlockBuilder block(tower, gets_gradients(tower.recipe) ? Learning::trains : Learning::none);
  block.add_weights({.dense = static_cast<double>(projector_weights(model).vectors)}, block.trains(), 0);
  for (Count index = 0; index < vision.projectors; ++index) {
    block.norm(tower.residual_tokens(), vision.hidden);
    for (const auto& [inputs, outputs, patches] : projector_of(model)) {
      const Count tokens = ceil_div(tower.residual_tokens(), patches);
      block.linear({.tokens = tokens, .inputs = inputs, .outputs = outputs, .wide = true});
      block.pointwise(2 * tower.activations(tokens, outputs), 3 * tower.activations(tokens, outputs));
    }
  }
  return block.finish();
}

}  // namespace

void check_vision(const Model& model) {
  if (model.vision && !model.vision->head_dim && model.vision->hidden % model.vision->heads != 0) {
    throw InputError("model.vision.heads", fmt::format("{} heads do not divide a hidden size of {}; change either",
                                                       model.vision->heads, model.vision->hidden));
  }
  constexpr std::size_t deepest_projector = 8;
  if (model.vision && model.vision->projector.size() > deepest_projector) {
    throw InputError("model.vision.projector", fmt::format("is too long; give at most {} widths", deepest_projector));
  }
  if (model.vision && model.vision->merge_after > std::ssize(model.vision->projector)) {
    throw InputError("model.vision.merge_after",
                     "is past the projector's last matrix; lower it, or lengthen projector");
  }
}

Count vision_parameters(const Model& model) {
  if (!model.vision) {
    return 0;
  }
  const Vision& vision = *model.vision;
  const Model encoder = encoder_of(vision);
  return vision.layers * weights_of(encoder, layer_at(encoder, 0)).with(0) + projector_weights(model).with(0) +
         (vision.patch_inputs + vision.positions) * vision.hidden + vision.other_parameters;
}

double vision_multiplies(const LayerSetup& setup) {
  if (!setup.model.sees_images()) {
    return 0;
  }
  const Vision& vision = setup.model.vision.value();
  const Model encoder = encoder_of(vision);
  const Layer layer = layer_at(encoder, 0);
  const double of_layer = static_cast<double>(weights_of(encoder, layer).matrices) +
                          multiplies_of(encoder, layer, {.new_tokens = vision.patches});
  const double of_patch = vision.layers * of_layer + static_cast<double>(vision.patch_inputs * vision.hidden);
  const double uses = gets_gradients(setup.recipe) ? 3 : 1;
  double of_image = (vision.frozen ? 1 : uses) * static_cast<double>(vision.patches) * of_patch;
  for (const auto& [inputs, outputs, patches] : projector_of(setup.model)) {
    of_image += uses * static_cast<double>(vision.projectors * ceil_div(vision.patches, patches)) *
                static_cast<double>(inputs * outputs);
  }
  return static_cast<double>(vision.images) * of_image;
}

Block vision_block(const LayerSetup& setup) {
  if (!setup.model.sees_images()) {
    return {};
  }
  const Vision& vision = setup.model.vision.value();
  Count images = 0;
  for (const Sequences& group : setup.batch.groups) {
    images += group.cached_tokens == 0 ? group.count * vision.images : 0;
    if (setup.recipe.trains && vision.images * image_tokens(vision) > group.new_tokens) {
      throw InputError("model.vision.images",
                       fmt::format("{} of {} tokens do not fit a sequence of {}; use fewer, or a longer sequence",
                                   counted(vision.images, "image"), with_commas(image_tokens(vision)),
                                   with_commas(group.new_tokens)));
    }
  }
  if (images == 0) {
    return {};
  }
  const Model encoder = encoder_of(vision);
  const bool split = vision.heads % setup.sharding.tensor == 0;
  LayerSetup tower{.model = encoder,
                   .sharding = {.tensor = split ? setup.sharding.tensor : 1,
                                .sequence_parallel = split && setup.sharding.sequence_parallel},
                   .batch = {.groups = {{ceil_div(images, setup.sharding.context), vision.patches}}},
                   .recipe = setup.recipe};
  tower.recipe.matmul = tower.recipe.wide;
  tower.recipe.narrow_attention.reset();
  tower.recipe.dropout = false;
  tower.recipe.lora.reset();
  tower.recipe.frozen_layers = gets_gradients(setup.recipe) ? 0 : vision.layers;

  const bool frozen = vision.frozen || !gets_gradients(setup.recipe);
  Block block = patch_block(tower, vision, frozen);
  const Block layer = layer_block(tower, layer_at(encoder, 0), frozen, setup.recipe.recompute == Recompute::full);
  for (int index = 0; index < vision.layers; ++index) {
    extend(block, layer);
  }
  extend(block, projector_block(tower, setup.model));
  return block;
}

}  // namespace fabricsim::layers
