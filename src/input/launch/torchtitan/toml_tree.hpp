#pragma once

#include "input/yaml/tree.hpp"

namespace fabricsim::launch {

/// Throws an InputError with the line for bad syntax, or a document past the limits.
Tree parse_toml(std::string_view text, const std::string& file);

}  // namespace fabricsim::launch
