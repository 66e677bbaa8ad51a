#pragma once

#include <string>
#include <string_view>

namespace fabricsim {

/// Names an argument of a study, such as `step-time`, in a message or as an error's key. How users give it is for the
/// command to say, which passes the text through `with_arguments_spelt`.
std::string argument(std::string_view name);

bool is_argument(std::string_view key);

/// The text with each argument's name after `prefix`.
std::string with_arguments_spelt(std::string text, std::string_view prefix);

}  // namespace fabricsim
