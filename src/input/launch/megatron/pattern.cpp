#include <fmt/core.h>

#include <cctype>

#include "core/limits.hpp"
#include "input/launch/megatron/arguments.hpp"
#include "input/plain_text.hpp"

namespace fabricsim::launch {

std::string expanded_pattern(ToolSettings& arguments, const std::string& name) {
  const std::string text = arguments.text(name);
  std::string letters;
  std::vector<std::size_t> openings;
  std::size_t last = 0;  // where the letter or group starts that a `*` would repeat
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '(' || letter == '[') {
      openings.push_back(letters.size());
    } else if ((letter == ')' || letter == ']') && !openings.empty()) {
      last = openings.back();
      openings.pop_back();
    } else if (letter == '*') {
      const std::size_t first = std::min(text.find_first_not_of(' ', at + 1), text.size());
      const std::size_t end = std::min(text.find_first_not_of("0123456789", first), text.size());
      const Count repeats = whole_number_in(std::string_view(text).substr(first, end - first)).value_or(-1);
      const std::string group = letters.substr(std::min(last, letters.size()));
      if (repeats < 1 || repeats > limits::pattern_letters ||
          std::ssize(letters) + (repeats - 1) * std::ssize(group) > limits::pattern_letters) {
        arguments.refuse(name, fmt::format("each `*` needs a count from 1 after it, and the whole may come to {} "
                                           "layers; write it like [0]*3+[1]*58",
                                           limits::pattern_letters));
      }
      for (Count copy = 1; copy < repeats && !group.empty(); ++copy) {
        letters += group;
      }
      at = end - 1;
    } else if (letter == '|' || std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      last = letters.size();
      letters += letter;
    }
  }
  return letters;
}

}  // namespace fabricsim::launch
