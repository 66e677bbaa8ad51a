#include "input/huggingface/config_view.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/parse.hpp"
#include "core/text.hpp"

namespace fabricsim::hugging_face {
namespace {

/// Far above any model's, and small enough that products of two cannot overflow.
constexpr double largest_config_number = 1 << 30;
constexpr std::size_t longest_config_list = 4096;

const Tree* family_entry(const Tree& family, std::string_view section, const std::string& path) {
  const Tree* entries = family.find(section);
  return entries == nullptr ? nullptr : entries->find(path);
}

}  // namespace

const Tree* at_path(const Tree* tree, std::string_view path) {
  for (const std::string& name : split(path, '.')) {
    if (tree == nullptr) {
      break;
    }
    if (const std::string_view first = tree->kind == Tree::Kind::list ? "0" : "*"; name == first) {
      tree = tree->children.empty() ? nullptr : tree->children.data();
    } else {
      tree = tree->find(name);
    }
  }
  return tree;
}

double ConfigValue::number() const {
  if (source != nullptr && source->kind != Tree::Kind::scalar) {
    refuse("differs from layer to layer, which cannot be modelled; give one value");
  }
  double parsed = 0;
  try {
    parsed = parse_number(text);
  } catch (const InputError& error) {
    refuse(error.problem());
  }
  if (parsed < 0 || parsed > largest_config_number) {
    refuse(in_quotes(text) + " is out of range; give the model's own size");
  }
  return parsed;
}

Count ConfigValue::count() const {
  if (number() != std::floor(number())) {
    refuse(in_quotes(text) + " is not a whole number; give the model's own size");
  }
  return static_cast<Count>(number());
}

bool ConfigValue::holds() const {
  if (!given || same_name(text, "false")) {
    return false;
  }
  if (source != nullptr && source->kind != Tree::Kind::scalar) {
    return !source->children.empty();
  }
  return same_name(text, "true") || number() > 0;
}

void ConfigValue::refuse(const std::string& problem) const { throw InputError(location(), key, problem); }

const ConfigValue& ConfigView::value(const std::string& path) {
  auto found = values_.find(path);
  if (found == values_.end()) {
    found = values_.emplace(path, look_up(path)).first;
  }
  return found->second;
}

ConfigValue ConfigView::look_up(const std::string& path) {
  if (constexpr std::string_view size = ".size"; path.ends_with(size)) {
    const ConfigValue& list = value(path.substr(0, path.size() - size.size()));
    const std::size_t length = list.is_list() ? list.source->children.size() : list.text.size();
    return {.key = list.key, .text = std::to_string(length), .given = list.given};
  }
  std::string key = path;
  const Tree* entry = at_path(&config_, path);
  if (const Tree* aliases = family_entry(family_, "aliases", path)) {
    for (auto alias = aliases->children.begin(); entry == nullptr && alias != aliases->children.end(); ++alias) {
      entry = at_path(&config_, alias->text);
      key = entry != nullptr ? alias->text : key;
    }
  }
  const bool is_default = entry == nullptr;
  if (is_default) {
    entry = family_entry(family_, "defaults", path);
    if (entry != nullptr && entry->kind == Tree::Kind::scalar && entry->text != "false" && entry->text != "0") {
      defaults_taken_.push_back(fmt::format("{}: {}", path, entry->text));
    }
  }
  if (entry == nullptr || entry->kind == Tree::Kind::empty) {
    return {.source = entry, .key = key, .is_default = is_default};
  }
  ConfigValue found{.source = entry, .key = key, .text = entry->text, .given = true, .is_default = is_default};
  if (entry->children.size() > longest_config_list) {
    found.refuse(fmt::format("has more than the limit of {} entries; give one for each layer", longest_config_list));
  }
  return found;
}

}  // namespace fabricsim::hugging_face
