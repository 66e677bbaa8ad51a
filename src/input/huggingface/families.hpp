#pragma once

#include "input/catalog.hpp"

namespace fabricsim::hugging_face {

inline constexpr std::string_view family_catalog = "workloads/huggingface";

/// The family that a config's `model_type` names, or else `usual_type`, with those that it is like laid under it.
/// Refuses, by name, one that the catalog lacks.
Tree family_of(const Catalog& catalog, const Tree& config, const std::string& usual_type = "");

}  // namespace fabricsim::hugging_face
