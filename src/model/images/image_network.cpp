#include "model/images/image_network.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/format.hpp"

namespace fabricsim {
namespace {

constexpr Count most_image_layers = 10'000;
constexpr Count most_layer_weights = Count{1} << 44;

void check_image_layer(const ImageLayer& layer, const std::string& key) {
  if ((layer.convolution ? 1 : 0) + (layer.linear ? 1 : 0) + (layer.pool ? 1 : 0) != 1) {
    throw InputError(key, "a layer needs exactly one of convolution, linear and pool");
  }
  if (!layer.convolution && (layer.filter || layer.stride)) {
    throw InputError(key, "only a convolution has a filter and a stride; remove them");
  }
}

PlacedLayer place_layer(const ImageLayer& layer, const Image& input, bool strided) {
  PlacedLayer placed{.input = input};
  if (layer.convolution) {
    placed.filter = layer.filter.value_or(3);
    placed.stride = strided ? layer.stride.value_or(1) : 1;
    placed.output = {ceil_div(input.size, placed.stride), *layer.convolution};
  } else if (layer.linear) {
    placed.kind = PlacedLayer::Kind::linear;
    placed.output = {1, *layer.linear};
    if (input.elements() > most_layer_weights / *layer.linear) {
      throw InputError("model.blocks", fmt::format("a linear layer has {} inputs, which is too many; pool before it",
                                                   with_commas(input.elements())));
    }
  } else {
    placed.kind = PlacedLayer::Kind::pool;
    placed.output = {ceil_div(input.size, layer.pool.value_or(1)), input.channels};
    placed.activation = false;
  }
  return placed;
}

void add_shortcut(const Image& input, bool batch_norm, std::vector<PlacedLayer>& placed) {
  placed.back().activation = false;
  PlacedLayer layer{.input = input, .output = placed.back().output, .unit = placed.back().unit};
  if (input.size != layer.output.size || input.channels != layer.output.channels) {
    PlacedLayer projection = layer;
    projection.stride = ceil_div(input.size, layer.output.size);
    projection.batch_norm = batch_norm;
    projection.activation = false;
    placed.push_back(projection);
  }
  layer.kind = PlacedLayer::Kind::add;
  layer.input = layer.output;
  placed.push_back(layer);
}

}  // namespace

Count PlacedLayer::weights() const {
  if (kind == Kind::convolution) {
    return filter * filter * input.channels * output.channels;
  }
  return kind == Kind::linear ? input.elements() * output.channels : 0;
}

Count PlacedLayer::parameters() const {
  // A batch norm's scale and shift replace the bias.
  return weights() == 0 ? 0 : weights() + (batch_norm ? 2 : 1) * output.channels;
}

Flops PlacedLayer::forward_flops() const {
  return Flops(2 * static_cast<double>(weights()) * static_cast<double>(output.size * output.size));
}

void check_blocks(const std::vector<ImageBlock>& blocks) {
  Count layers = 0;
  bool has_weights = false;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    const std::string key = fmt::format("model.blocks.{}.layers", block);
    if (blocks[block].layers.empty()) {
      throw InputError(key, "is empty; give at least one layer");
    }
    for (std::size_t layer = 0; layer < blocks[block].layers.size(); ++layer) {
      check_image_layer(blocks[block].layers[layer], fmt::format("{}.{}", key, layer));
      has_weights = has_weights || !blocks[block].layers[layer].pool;
    }
    layers += blocks[block].repeat * static_cast<Count>(blocks[block].layers.size());
  }
  if (!has_weights) {
    throw InputError("model.blocks", "there is nothing to train; add a convolution or a linear layer");
  }
  if (layers > most_image_layers) {
    throw InputError("model.blocks", fmt::format("{} layers are too many; the most is {}", with_commas(layers),
                                                 with_commas(most_image_layers)));
  }
}

std::vector<PlacedLayer> place_layers(const Image& image, const std::vector<ImageBlock>& blocks) {
  std::vector<PlacedLayer> placed;
  Image shape = image;
  int unit = 0;
  for (const ImageBlock& block : blocks) {
    for (int repetition = 0; repetition < block.repeat; ++repetition, ++unit) {
      const Image input = shape;
      for (const ImageLayer& layer : block.layers) {
        placed.push_back(place_layer(layer, shape, repetition == 0));
        placed.back().batch_norm = block.batch_norm && !layer.pool;
        placed.back().unit = unit;
        shape = placed.back().output;
      }
      if (block.residual) {
        add_shortcut(input, block.batch_norm, placed);
      }
    }
  }
  return placed;
}

}  // namespace fabricsim
