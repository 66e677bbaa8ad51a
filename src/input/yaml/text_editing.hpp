#pragma once

#include <string>
#include <string_view>

#include "input/yaml/tree.hpp"

namespace fabricsim {

/// Whether the two hold the same values, in whatever order their keys stand.
bool same_values(const Tree& a, const Tree& b);

/// Takes the dotted key out, and with it each mapping that this empties. One that keeps only its `base` becomes that.
void remove_key(Tree& document, std::string_view dotted_key);

/// YAML that reads as `edited`, and keeps the comments of `text` and its lines for every entry that has not changed.
/// Where they cannot be kept, as in JSON or around an anchor, all is written anew.
std::string edited_text(std::string_view text, const Tree& edited);

}  // namespace fabricsim
