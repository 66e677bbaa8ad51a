#pragma once

#include "model/layer_list.hpp"

// The encoder that turns a sequence's images into tokens:
//
//   patches -> embedding -> layers of attention without a mask -> merge neighbours -> projector
//
// A tensor group splits its heads where it divides them, and else each rank runs all of it. A context group shares out
// the images. Without images it is neither run nor held.
namespace fabricsim::layers {

void check_vision(const Model& model);
Count vision_parameters(const Model& model);

/// Of training, for one sequence.
double vision_multiplies(const LayerSetup& setup);

/// Empty for a model that sees no images.
Block vision_block(const LayerSetup& setup);

}  // namespace fabricsim::layers
