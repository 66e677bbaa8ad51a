#pragma once

#include <vector>

#include "input/yaml/tree.hpp"
#include "model/layers/kinds.hpp"

namespace fabricsim::hugging_face {

using LayerParts = std::vector<LayerKind>;

/// The fewest keys of `model:` that give these layers: the plain ones where they can, and else `layer_kinds`.
std::vector<Tree> keys_for_layers(const std::vector<LayerParts>& layers);

}  // namespace fabricsim::hugging_face
