#pragma once

#include "input/yaml/tree.hpp"

namespace fabricsim {

/// Whether the document is a Hugging Face `config.json`.
bool is_model_config(const Tree& document);

/// The same model in the keys of `model:`. Refuses, by name, an architecture that cannot be modelled.
Tree model_from_config(const Tree& config);

}  // namespace fabricsim
