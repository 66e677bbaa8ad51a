#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/quantity.hpp"
#include "input/yaml/tree.hpp"

namespace fabricsim::hugging_face {

/// Null if there is none. In the dotted path, `*` is the first entry of a mapping, and `0` that of a list.
const Tree* at_path(const Tree* tree, std::string_view path);

/// What a config says, or a formula makes of it.
struct ConfigValue {
  const Tree* source = nullptr;  ///< the config's entry behind it, if there is one
  std::string key;               ///< that entry's name
  std::string text;              ///< of a scalar
  bool given = false;
  bool is_default = false;  ///< the entry is the family's

  /// In the config; empty for what it does not hold.
  Location location() const { return source != nullptr && !is_default ? source->location : Location{}; }
  bool is_list() const { return source != nullptr && source->kind == Tree::Kind::list; }
  /// Throws, with the entry's line, for what is no number in the range of a model's sizes.
  double number() const;
  Count count() const;
  bool holds() const;
  [[noreturn]] void refuse(const std::string& problem) const;
};

/// A `config.json` as its family's class in Hugging Face Transformers sees it. It refers to its arguments.
class ConfigView {
 public:
  ConfigView(const Tree& config, const Tree& family) : config_(config), family_(family) {}

  /// By a dotted path, under its own name or an alias, or else the family's default. JSON's null is not given, and
  /// takes no default. A path that ends in `size` gives the length of a list.
  const ConfigValue& value(const std::string& path);

  /// The sizes that the config left to the family, as "key: value".
  const std::vector<std::string>& defaults_taken() const { return defaults_taken_; }

 private:
  ConfigValue look_up(const std::string& path);

  const Tree& config_;
  const Tree& family_;
  std::map<std::string, ConfigValue> values_;
  std::vector<std::string> defaults_taken_;
};

}  // namespace fabricsim::hugging_face
