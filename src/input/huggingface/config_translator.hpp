#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "core/quantity.hpp"
#include "input/yaml/tree.hpp"

namespace fabricsim {

/// Reads a Hugging Face `config.json`, and writes the keys of `model:`. A value keeps the line that it came from.
class ConfigTranslator {
 public:
  explicit ConfigTranslator(const Tree& config);

  /// Null where the key is missing or is JSON's null.
  const Tree* find(std::string_view name) const;
  Count count(std::string_view name) const;
  Count count_or(std::string_view name, Count otherwise) const;
  bool flag_or(std::string_view name, bool otherwise) const;
  /// Whether a probability, such as a dropout's, is above zero.
  bool is_positive(std::string_view name, bool otherwise) const;

  /// A key may be `section.key`.
  void set(std::string_view key, const std::string& text);
  void set(std::string_view key, Count value) { set(key, std::to_string(value)); }
  void set_flag(std::string_view key, bool value) { set(key, value ? "true" : "false"); }
  /// Takes the first of the names that the config has, and returns whether it had one.
  bool copy(std::string_view key, std::initializer_list<std::string_view> names);
  void require(std::string_view key, std::initializer_list<std::string_view> names);

  [[noreturn]] void refuse(std::string_view name, const std::string& problem) const;

  const Tree& model() const { return model_; }

 private:
  Tree& entry(std::string_view key);
  template <class Parse>
  auto parsed(const Tree& value, Parse parse) const;

  const Tree& config_;
  Tree model_;
};

}  // namespace fabricsim
