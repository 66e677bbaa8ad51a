#include "input/plain_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/text.hpp"

namespace fabricsim {

std::optional<std::string_view> LineReader::next() {
  if (rest_.empty()) {
    return std::nullopt;
  }
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  ++number_;
  return line;
}

Words words_of(std::string_view line) {
  constexpr std::string_view blanks = " \t";
  Words words;
  for (std::size_t start = line.find_first_not_of(blanks); start != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(blanks, start);
    words.push_back(line.substr(start, end - start));
    start = line.find_first_not_of(blanks, end);
  }
  return words;
}

std::string without_colour_codes(std::string_view text) {
  constexpr std::array<std::string_view, 4> escapes{"\x1B", "^[", "\uFFFD", "\u241B"};
  constexpr std::size_t longest_code = 24;
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t open = text.find('['); open != std::string_view::npos; open = text.find('[')) {
    plain += text.substr(0, open);
    text.remove_prefix(open);
    const std::size_t end = text.substr(0, longest_code).find_first_not_of("0123456789;", 1);
    if (end == std::string_view::npos || text[end] != 'm') {
      plain += '[';
      text.remove_prefix(1);
      continue;
    }
    text.remove_prefix(end + 1);
    for (const std::string_view escape : escapes) {
      plain.resize(plain.size() - (plain.ends_with(escape) ? escape.size() : 0));
    }
  }
  return plain += text;
}

std::optional<Count> whole_number_in(std::string_view word, int base) {
  Count number = 0;
  const auto [end, status] = std::from_chars(word.begin(), word.end(), number, base);
  return status == std::errc{} && end == word.end() && number >= 0 ? std::optional(number) : std::nullopt;
}

std::optional<double> number_in(std::string_view word) {
  double number = 0;
  const auto [end, status] = std::from_chars(word.begin(), word.end(), number);
  const bool is_number = status == std::errc{} && end == word.end() && std::isfinite(number) && number >= 0;
  return is_number ? std::optional(number) : std::nullopt;
}

std::optional<Count> number_after(std::string_view prefix, std::string_view word) {
  return same_name(word.substr(0, prefix.size()), prefix) ? whole_number_in(word.substr(prefix.size())) : std::nullopt;
}

}  // namespace fabricsim
