#include "model/architecture.hpp"
#include "model/block_builder.hpp"

namespace fabricsim::layers {
namespace {

void add_convolution(BlockBuilder& block, const PlacedLayer& layer, bool is_first) {
  const LayerSetup& setup = block.setup();
  const auto pass = [&](ConvolutionPass which) {
    return Launch{Convolution{.batch = setup.batch.sequences(),
                              .in_channels = layer.input.channels,
                              .out_channels = layer.output.channels,
                              .height = layer.input.size,
                              .width = layer.input.size,
                              .filter = layer.filter,
                              .stride = layer.stride,
                              .pass = which,
                              .precision = setup.recipe.matmul}};
  };
  block.forward({pass(ConvolutionPass::forward)});
  block.backward({pass(ConvolutionPass::weight_gradient)});
  if (!is_first) {
    block.backward({pass(ConvolutionPass::input_gradient)});
  }
  block.add_weights({.dense = static_cast<double>(layer.weights())}, true, 1);
}

void add_streaming(BlockBuilder& block, Bytes forward_traffic, Bytes backward_traffic) {
  const double passes = block.setup().recipe.kernels.image_passes;
  block.forward({Launch{Elementwise{forward_traffic}, passes}});
  block.backward({Launch{Elementwise{backward_traffic}, passes}});
}

void add_image_layer(BlockBuilder& block, const PlacedLayer& layer, bool is_first) {
  const LayerSetup& setup = block.setup();
  const Count images = setup.batch.sequences();
  const Bytes input = setup.activations(images, layer.input.elements());
  const Bytes output = setup.activations(images, layer.output.elements());
  switch (layer.kind) {
    case PlacedLayer::Kind::convolution:
      add_convolution(block, layer, is_first);
      break;
    case PlacedLayer::Kind::linear:
      block.linear({images, layer.input.elements(), layer.output.channels});
      break;
    case PlacedLayer::Kind::pool:
      add_streaming(block, input + output, 2 * input + output);
      block.keep(output);
      break;
    case PlacedLayer::Kind::add:
      add_streaming(block, 3 * output, 3 * output);
      break;
  }
  block.add_weights({.dense = static_cast<double>(layer.parameters() - layer.weights())}, true, 0);
  if (layer.batch_norm) {
    // Statistics need a pass of their own in each direction.
    add_streaming(block, 3 * output, 5 * output);
    block.keep(output);
  }
  if (layer.activation) {
    add_streaming(block, 2 * output, 3 * output);
    block.keep(output);
  }
  block.need(input + output);
}

Network image_blocks(const LayerSetup& setup) {
  const std::vector<PlacedLayer> layers = place_layers(setup.model.image, setup.model.blocks);
  Network network;
  for (std::size_t index = 0; index < layers.size();) {
    const PlacedLayer& first = layers[index];
    BlockBuilder block(setup, Learning::trains);
    for (; index < layers.size() && layers[index].unit == first.unit; ++index) {
      add_image_layer(block, layers[index], index == 0);
    }
    if (setup.recipe.recompute == Recompute::full) {
      block.recompute_all(setup.activations(setup.batch.sequences(), first.input.elements()));
    }
    network.sequence.push_back(first.unit);
    network.kinds.push_back(block.finish());
  }
  return network;
}

void check_image_keys(const Model& model) {
  const Model plain;
  const bool has_sizes = model.layers > 0 || model.hidden > 0 || model.heads > 0 || model.kv_heads || model.head_dim ||
                         model.ffn || model.vocab != plain.vocab || model.positions > 0 || model.token_types > 0;
  const bool has_features = model.gated || model.tied_embeddings || model.norm ||
                            model.norms_per_layer != plain.norms_per_layer || model.qk_norm != plain.qk_norm ||
                            model.biases || model.rotary || model.dropout || model.encoder || model.window > 0 ||
                            model.full_attention_every > 0 || model.latent || model.experts > 0;
  const bool has_layers = !model.layer_kinds.empty() || model.value_dim || model.full_attention ||
                          model.attention_sinks || model.attention_gate != plain.attention_gate || model.indexer ||
                          model.compressed || model.linear_attention || model.mamba || model.residual_streams > 1 ||
                          model.mtp_layers > 0 || !model.mtp_parts.empty() || model.vision;
  if (has_sizes || has_features || has_layers) {
    throw InputError("model.blocks", "a model is either a transformer or a list of blocks; remove the keys of one");
  }
  check_blocks(model.blocks);
}

Count image_parameters(const Model& model, Count /*experts*/) {
  Count total = 0;
  for (const PlacedLayer& layer : place_layers(model.image, model.blocks)) {
    total += layer.parameters();
  }
  return total;
}

Flops image_flops(const LayerSetup& setup) {
  Flops total;
  for (const PlacedLayer& layer : place_layers(setup.model.image, setup.model.blocks)) {
    total += 3 * layer.forward_flops();
  }
  return total;
}

}  // namespace

const Architecture& image_architecture() {
  static const Architecture images{.unit = "images",
                                   .has_sequences = false,
                                   .default_micro_batch = 64,
                                   .narrowest_element = element_size(Precision::bf16),
                                   .adaptive_optimizer = false,
                                   .check = check_image_keys,
                                   .fill = [](Model& /*model*/, bool /*default_dropout*/) {},
                                   .default_sequence = [](const Model& /*model*/) { return Count{1}; },
                                   .parameters = image_parameters,
                                   .sample_flops = image_flops,
                                   .network = image_blocks};
  return images;
}

}  // namespace fabricsim::layers
