#include <fmt/core.h>

#include <cctype>

#include "core/format.hpp"
#include "core/number_text.hpp"
#include "study/sweep/sweep.hpp"

namespace fabricsim {
namespace {

std::vector<std::string> split_outside_brackets(std::string_view text) {
  std::vector<std::string> items(1);
  int depth = 0;
  char quote = 0;
  for (const char letter : text) {
    if (letter == ',' && depth == 0 && quote == 0) {
      items.emplace_back();
      continue;
    }
    if (quote != 0) {
      quote = letter == quote ? '\0' : quote;
    } else if (letter == '"' || letter == '\'') {
      quote = letter;
    } else if (letter == '[' || letter == '{') {
      ++depth;
    } else if (letter == ']' || letter == '}') {
      --depth;
    }
    items.back() += letter;
  }
  if (depth != 0 || quote != 0) {
    throw InputError(in_quotes(text) + " has a bracket or a quote without its pair; add it");
  }
  return items;
}

void append_range(std::vector<std::string>& values, const std::string& item) {
  constexpr std::string_view example = "1..8, 8..512:x2 or 100GB/s..900GB/s:200GB/s";
  const std::size_t dots = item.find("..");
  const std::size_t colon = item.find(':', dots);
  const NumberText first = split_number(item.substr(0, dots), example);
  const NumberText last = split_number(item.substr(dots + 2, colon - (dots + 2)), example);
  const std::string step_text(colon == std::string::npos ? "1" : trimmed(std::string_view(item).substr(colon + 1)));
  const bool multiplies = step_text.starts_with('x') || step_text.starts_with('*');
  const NumberText step = split_number(step_text.substr(multiplies ? 1 : 0), example);
  for (const NumberText* part : {&first, &step}) {
    if (!part->suffix.empty() && part->suffix != last.suffix) {
      throw InputError(fmt::format("{} mixes units; use one, as in {}", in_quotes(item), example));
    }
  }
  if (last.number < first.number || (multiplies ? step.number <= 1 || first.number <= 0 : step.number <= 0)) {
    throw InputError(fmt::format("{} does not rise from its first value to its last; write one such as {}",
                                 in_quotes(item), example));
  }
  constexpr double rounding = 1 + 1e-13;
  double value = first.number;
  for (double index = 1; value <= rounding * last.number; ++index) {
    if (std::ssize(values) >= most_sweep_rows ||
        (!multiplies && (last.number - value) / step.number > most_sweep_rows)) {
      throw InputError(
          fmt::format("{} has more than {} values; use a larger step", in_quotes(item), with_commas(most_sweep_rows)));
    }
    values.push_back(fmt::format("{:.14g}{}", value, last.suffix));
    value = multiplies ? value * step.number : first.number + index * step.number;
  }
}

}  // namespace

std::vector<std::string> parse_values(std::string_view text) {
  std::vector<std::string> values;
  for (const std::string& piece : split_outside_brackets(text)) {
    const std::string item(trimmed(piece));
    if (item.empty()) {
      throw InputError(in_quotes(text) + " has an empty value; write values between commas, and null for the default");
    }
    const std::size_t dots = item.find("..");
    if (std::isdigit(static_cast<unsigned char>(item[0])) != 0 && dots != std::string::npos && item[dots - 1] != '/') {
      append_range(values, item);
    } else {
      values.push_back(item);
    }
  }
  return values;
}

}  // namespace fabricsim
