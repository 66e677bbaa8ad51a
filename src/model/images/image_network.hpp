#pragma once

#include <optional>
#include <vector>

#include "core/quantity.hpp"

namespace fabricsim {

/// A square image, or the square feature map that a layer makes of one.
struct Image {
  Count size = 224;
  Count channels = 3;

  Count elements() const { return size * size * channels; }
};

/// Holds exactly one of `convolution`, `linear` and `pool`.
struct ImageLayer {
  std::optional<Count> convolution;  ///< output channels
  std::optional<Count> linear;       ///< outputs
  std::optional<Count> pool;         ///< the factor by which each side shrinks
  std::optional<Count> filter;
  std::optional<Count> stride;
};

/// Layers that repeat. Strides apply in the first repetition alone, as in a stage of a ResNet.
struct ImageBlock {
  int repeat = 1;
  bool batch_norm = false;
  bool residual = false;
  std::vector<ImageLayer> layers;
};

/// One layer of the unrolled network, with the shapes that it meets.
struct PlacedLayer {
  enum class Kind { convolution, linear, pool, add };

  Kind kind = Kind::convolution;
  Image input;
  Image output;
  Count filter = 1;
  Count stride = 1;
  bool batch_norm = false;
  bool activation = true;
  int unit = 0;  ///< counts the repetitions of all blocks

  Count weights() const;
  Count parameters() const;
  Flops forward_flops() const;  ///< for one image
};

/// Throws an InputError, naming the key, for a layer that is not exactly one thing.
void check_blocks(const std::vector<ImageBlock>& blocks);

/// Unrolls the blocks. A residual block that changes the shape gains a 1 x 1 convolution on its shortcut.
std::vector<PlacedLayer> place_layers(const Image& image, const std::vector<ImageBlock>& blocks);

}  // namespace fabricsim
