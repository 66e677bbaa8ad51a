// The shell's arithmetic and its tests.
#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/limits.hpp"
#include "core/text.hpp"
#include "input/launch/shell/syntax.hpp"
#include "input/launch/shell/variables.hpp"
#include "input/plain_text.hpp"

namespace fabricsim::launch::shell {
namespace {

/// In doubles, which cannot overflow, and in which NaN stands for what is unknown.
class Arithmetic {
 public:
  Arithmetic(std::string_view text, const Variables& variables) : rest_(text), variables_(variables) {}

  double whole() {
    const double value = sum();
    return trimmed(rest_).empty() ? value : NAN;
  }

 private:
  bool takes(std::string_view sign) {
    rest_ = trimmed(rest_);
    const bool found = rest_.starts_with(sign);
    rest_.remove_prefix(found ? sign.size() : 0);
    return found;
  }

  double sum() {
    double value = product();
    for (bool adds = takes("+"); adds || takes("-"); adds = takes("+")) {
      value += adds ? product() : -product();
    }
    return value;
  }

  double product() {
    for (double value = power();;) {
      if (takes("*")) {
        value *= power();
      } else if (takes("/")) {
        const double divisor = power();
        value = divisor == 0 ? NAN : std::trunc(value / divisor);
      } else if (takes("%")) {
        value = std::fmod(value, power());
      } else {
        return value;
      }
    }
  }

  double power() {
    if (++depth_ > limits::script_depth) {
      rest_ = {};
      return NAN;
    }
    const double base = atom();
    const double value = takes("**") ? std::pow(base, power()) : base;
    --depth_;
    return value;
  }

  double atom() {
    if (takes("(")) {
      const double value = sum();
      return takes(")") ? value : NAN;
    }
    if (takes("-")) {
      return -power();
    }
    std::string_view word = rest_.substr(0, name_length(rest_));
    rest_.remove_prefix(word.size());
    if (const auto found = variables_.values.find(word);
        !whole_number_in(word) && found != variables_.values.end() && !found->second.empty()) {
      word = found->second.front();
    }
    const std::optional<Count> number = whole_number_in(word);
    return number ? static_cast<double>(*number) : NAN;
  }

  std::string_view rest_;
  const Variables& variables_;
  int depth_ = 0;
};

bool compares(const std::string& left, const std::string& sign, const std::string& right) {
  if (sign == "=" || sign == "==" || sign == "!=") {
    return (fnmatch(right.c_str(), left.c_str(), 0) == 0) != (sign == "!=");
  }
  const Count a = whole_number_in(left).value_or(0);
  const Count b = whole_number_in(right).value_or(0);
  return (a < b && (sign == "-lt" || sign == "-le" || sign == "-ne")) ||
         (a > b && (sign == "-gt" || sign == "-ge" || sign == "-ne")) ||
         (a == b && (sign == "-eq" || sign == "-le" || sign == "-ge"));
}

bool term_holds(std::span<const std::string> words) {
  const bool negates = words.size() > 1 && words.front() == "!";
  words = words.subspan(negates ? 1 : 0);
  const auto value = [&](std::size_t index) { return is_unknown(words[index]) ? std::string() : words[index]; };
  if (words.size() == 3) {
    return compares(value(0), words[1], value(2)) != negates;
  }
  if (words.size() == 2 && (words[0] == "-z" || words[0] == "-n")) {
    return (value(1).empty() == (words[0] == "-z")) != negates;
  }
  return (words.size() == 1 && !value(0).empty()) != negates;
}

}  // namespace

std::optional<Count> Variables::arithmetic(std::string_view expression) {
  constexpr double largest_exact = 9e15;
  const std::string expanded = text(expression);
  const double value = Arithmetic(expanded, *this).whole();
  return std::abs(value) < largest_exact ? std::optional(static_cast<Count>(value)) : std::nullopt;
}

bool holds(const Fields& test) {
  bool any = false;
  bool all = true;
  for (auto first = test.begin();;) {
    const auto end = std::find_if(first, test.end(), [](const std::string& word) {
      return word == "&&" || word == "||" || word == "-a" || word == "-o";
    });
    all = all && term_holds({first, end});
    if (end == test.end()) {
      return any || all;
    }
    if (*end == "||" || *end == "-o") {
      any = any || all;
      all = true;
    }
    first = end + 1;
  }
}

}  // namespace fabricsim::launch::shell
