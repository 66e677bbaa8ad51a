#include "core/argument.hpp"

namespace fabricsim {
namespace {

// One of Unicode's noncharacters, which are set aside for such use and stand in nobody's text.
constexpr std::string_view argument_mark = "\xEF\xB7\x90";

}  // namespace

std::string argument(std::string_view name) { return std::string(argument_mark).append(name); }

bool is_argument(std::string_view key) { return key.starts_with(argument_mark); }

std::string with_arguments_spelt(std::string text, std::string_view prefix) {
  for (std::size_t at = text.find(argument_mark); at != std::string::npos; at = text.find(argument_mark, at)) {
    text.replace(at, argument_mark.size(), prefix);
  }
  return text;
}

}  // namespace fabricsim
