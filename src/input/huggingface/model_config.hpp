#pragma once

#include <string>
#include <vector>

#include "input/catalog.hpp"

namespace fabricsim {

/// Whether the document is a Hugging Face `config.json`.
bool is_model_config(const Tree& document);

struct ConfiguredModel {
  Tree keys;                          ///< of `model:`; each keeps the line that it came from
  std::vector<std::string> defaults;  ///< what the config left to its family, as "key: value"
};

/// Translates by the families of `workloads/huggingface`. Refuses, by name, an architecture that cannot be modelled.
ConfiguredModel model_from_config(const Catalog& catalog, const Tree& config);

}  // namespace fabricsim
