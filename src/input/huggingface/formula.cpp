#include "input/huggingface/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <initializer_list>

#include "core/text.hpp"

namespace fabricsim::hugging_face {
namespace {

ConfigValue plain_value(std::string text) { return {.text = std::move(text), .given = true}; }

std::vector<std::string> words_of(const std::string& text) {
  std::string spaced;
  for (const char letter : text) {
    spaced += letter == '(' || letter == ')' ? fmt::format(" {} ", letter) : std::string(1, letter);
  }
  std::vector<std::string> words = split(spaced, ' ');
  std::erase(words, "");
  return words;
}

bool compared(const ConfigValue& left, const std::string& sign, const ConfigValue& right) {
  if (sign == "in") {
    return right.is_list() && std::ranges::count(right.source->children, left.text, &Tree::text) > 0;
  }
  if (sign == "==" || sign == "!=") {
    return (left.text == right.text) == (sign == "==");
  }
  return sign == "<" ? left.number() < right.number() : left.number() > right.number();
}

double computed(const ConfigValue& left, const std::string& sign, const ConfigValue& right) {
  const auto first = static_cast<double>(left.count());
  const auto second = static_cast<double>(right.count());
  if (sign == "+" || sign == "-") {
    return sign == "+" ? first + second : std::max(0.0, first - second);
  }
  if (sign == "*") {
    return first * second;
  }
  if (second == 0) {
    right.refuse("must be at least 1; give the model's own size");
  }
  return sign == "/" ? std::floor(first / second) : std::fmod(first, second);
}

/// Descends through the operators, loosest first. What a `|` or a `?` passes over is parsed, and reads nothing.
class Formula {
 public:
  Formula(const Tree& formula, ConfigView& config, const Tree& model, Count layer)
      : formula_(formula), words_(words_of(formula.text)), config_(config), model_(model), layer_(layer) {}

  ConfigValue whole() {
    ConfigValue value = first_given(true);
    if (next_ < words_.size()) {
      fail();
    }
    return value;
  }

 private:
  ConfigValue first_given(bool live) {
    ConfigValue value = guarded(live);
    while (take({"|"})) {
      const ConfigValue other = guarded(live && !value.given);
      value = value.given || (!other.given && other.key.empty()) ? value : other;
    }
    return value;
  }

  ConfigValue guarded(bool live) {
    const ConfigValue value = binary(0, live);
    return take({"?"}) ? guarded(live && value.holds()) : value;
  }

  ConfigValue binary(int level, bool live) {
    if (level == 3) {
      return atom(live);
    }
    ConfigValue left = binary(level + 1, live);
    while (level == 0 ? take({"==", "!=", "<", ">", "in"}) : level == 1 ? take({"+", "-"}) : take({"*", "/", "%"})) {
      const std::string& sign = words_[next_ - 1];
      const ConfigValue right = binary(level + 1, live);
      if (!left.given || !right.given) {
        left = left.given ? right : left;
        continue;
      }
      const std::string text = level == 0 ? fmt::format("{}", compared(left, sign, right))
                                          : fmt::format("{:.0f}", computed(left, sign, right));
      left = left.source != nullptr || right.is_list() ? left : right;
      left.text = text;
    }
    return left;
  }

  ConfigValue atom(bool live) {
    if (take({"("})) {
      ConfigValue value = first_given(live);
      if (!take({")"})) {
        fail();
      }
      return value;
    }
    if (next_ == words_.size()) {
      fail();
    }
    const std::string& word = words_[next_++];
    if (!live) {
      return {};
    }
    if (constexpr std::string_view index = "[layer]"; word.starts_with('$') && word.ends_with(index)) {
      return of_layer(config_.value(word.substr(1, word.size() - 1 - index.size())));
    }
    if (word.starts_with('$')) {
      return config_.value(word.substr(1));
    }
    if (constexpr std::string_view own = "model."; word.starts_with(own)) {
      const Tree* key = at_path(&model_, word.substr(own.size()));
      return key != nullptr ? plain_value(key->text) : ConfigValue{};
    }
    return plain_value(word == "layer" ? std::to_string(layer_) : word);
  }

  /// An entry of a list, or a letter of a pattern. An empty one is not given.
  ConfigValue of_layer(const ConfigValue& all) const {
    const Count length = all.is_list() ? std::ssize(all.source->children) : std::ssize(all.text);
    if (length == 0) {
      return {};
    }
    if (layer_ >= length) {
      all.refuse(fmt::format("ends at layer {}, before the model does; give an entry for each layer", length));
    }
    const Tree* entry = all.is_list() ? &all.source->children[layer_] : all.source;
    return {entry, all.key, all.is_list() ? entry->text : all.text.substr(layer_, 1), true};
  }

  bool take(std::initializer_list<std::string_view> signs) {
    const bool found = next_ < words_.size() && std::ranges::find(signs, words_[next_]) != signs.end();
    next_ += found ? 1 : 0;
    return found;
  }

  [[noreturn]] void fail() const {
    throw InputError(
        formula_.location, formula_.name,
        in_quotes(formula_.text) + " is no formula; put spaces around its operators, and close its brackets");
  }

  const Tree& formula_;
  std::vector<std::string> words_;
  std::size_t next_ = 0;
  ConfigView& config_;
  const Tree& model_;
  Count layer_;
};

}  // namespace

ConfigValue evaluate(const Tree& formula, ConfigView& config, const Tree& model, Count layer) {
  return formula.kind == Tree::Kind::empty ? ConfigValue{} : Formula(formula, config, model, layer).whole();
}

}  // namespace fabricsim::hugging_face
