#include "input/huggingface/config_translator.hpp"

#include <algorithm>

#include "core/parse.hpp"
#include "core/text.hpp"

namespace fabricsim {
namespace {

/// Far above any model's, and small enough that products of two cannot overflow.
constexpr Count largest_config_count = Count{1} << 30;

}  // namespace

ConfigTranslator::ConfigTranslator(const Tree& config)
    : config_(config), model_{.kind = Tree::Kind::mapping, .location = config.location} {}

const Tree* ConfigTranslator::find(std::string_view name) const {
  const Tree* value = config_.find(name);
  return value != nullptr && value->kind != Tree::Kind::empty ? value : nullptr;
}

template <class Parse>
auto ConfigTranslator::parsed(const Tree& value, Parse parse) const {
  if (value.kind != Tree::Kind::scalar) {
    refuse(value.name, "differs from layer to layer, which cannot be modelled; give one value");
  }
  try {
    return parse(value.text);
  } catch (const InputError& error) {
    refuse(value.name, error.problem());
  }
}

Count ConfigTranslator::count(std::string_view name) const {
  const Tree* value = find(name);
  if (value == nullptr) {
    refuse(name, "is missing; add it, or describe the model by its keys");
  }
  const Count number = parsed(*value, parse_count);
  if (number < 0 || number > largest_config_count) {
    refuse(name, in_quotes(value->text) + " is out of range; give the model's own size");
  }
  return number;
}

Count ConfigTranslator::count_or(std::string_view name, Count otherwise) const {
  return find(name) != nullptr ? count(name) : otherwise;
}

bool ConfigTranslator::flag_or(std::string_view name, bool otherwise) const {
  const Tree* value = find(name);
  return value != nullptr ? parsed(*value, parse_flag) : otherwise;
}

bool ConfigTranslator::is_positive(std::string_view name, bool otherwise) const {
  const Tree* value = find(name);
  return value != nullptr ? parsed(*value, parse_number) > 0 : otherwise;
}

Tree& ConfigTranslator::entry(std::string_view key) {
  Tree* tree = &model_;
  for (const std::string& name : split(key, '.')) {
    tree->kind = Tree::Kind::mapping;
    std::vector<Tree>& children = tree->children;
    const auto found =
        std::find_if(children.begin(), children.end(), [&](const Tree& child) { return child.name == name; });
    tree = found != children.end() ? &*found : &children.emplace_back(Tree{.name = name, .location = config_.location});
  }
  tree->kind = Tree::Kind::scalar;
  return *tree;
}

void ConfigTranslator::set(std::string_view key, const std::string& text) { entry(key).text = text; }

bool ConfigTranslator::copy(std::string_view key, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (const Tree* value = find(name)) {
      set(key, count(name));
      entry(key).location = value->location;
      return true;
    }
  }
  return false;
}

void ConfigTranslator::require(std::string_view key, std::initializer_list<std::string_view> names) {
  if (!copy(key, names)) {
    refuse(*names.begin(), "is missing; add it, or describe the model by its keys");
  }
}

void ConfigTranslator::refuse(std::string_view name, const std::string& problem) const {
  const Tree* value = config_.find(name);
  throw InputError(value != nullptr ? value->location : config_.location, std::string(name), problem);
}

}  // namespace fabricsim
