#pragma once

#include "input/huggingface/config_view.hpp"

namespace fabricsim::hugging_face {

/// Works out a formula of a family's file. docs/models.md gives their grammar. `model` holds the keys written so far,
/// and `layer` counts from 0.
ConfigValue evaluate(const Tree& formula, ConfigView& config, const Tree& model, Count layer = 0);

}  // namespace fabricsim::hugging_face
