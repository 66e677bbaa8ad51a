#include "input/launch/torchtitan/toml_tree.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "core/format.hpp"
#include "core/limits.hpp"

namespace fabricsim::launch {
namespace {

Tree toml_as_tree(const toml::node& node, const std::string& file, int depth) {
  Tree tree{.kind = Tree::Kind::scalar, .location = {file, static_cast<int>(node.source().begin.line)}};
  if (depth > limits::yaml_depth) {
    throw InputError(tree.location, "", fmt::format("tables nest more than {} deep; flatten them", limits::yaml_depth));
  }
  if (const toml::table* table = node.as_table()) {
    tree.kind = Tree::Kind::mapping;
    for (const auto& [key, value] : *table) {
      tree.children.push_back(toml_as_tree(value, file, depth + 1));
      tree.children.back().name = key.str();
    }
  } else if (const toml::array* array = node.as_array()) {
    tree.kind = Tree::Kind::list;
    for (const toml::node& item : *array) {
      tree.children.push_back(toml_as_tree(item, file, depth + 1));
    }
  } else if (node.is_boolean()) {
    tree.text = node.value_or(false) ? "true" : "false";
  } else if (node.is_number()) {
    tree.text = node.is_integer() ? std::to_string(node.value_or(Count{0})) : fmt::format("{}", node.value_or(0.0));
  } else {
    tree.text = node.value_or(std::string("a date"));
  }
  return tree;
}

}  // namespace

Tree parse_toml(std::string_view text, const std::string& file) {
  // The library recurses over the parts of a dotted key, with no limit of its own.
  if (std::ranges::count(text, '.') > limits::toml_dots) {
    throw InputError(
        {file}, "", fmt::format("the file has more than {} dots; give one job's TOML", with_commas(limits::toml_dots)));
  }
  try {
    return toml_as_tree(toml::parse(text), file, 0);
  } catch (const toml::parse_error& error) {
    throw InputError({file, static_cast<int>(error.source().begin.line)}, "",
                     fmt::format("this is not TOML ({}); mend the line", error.description()));
  }
}

}  // namespace fabricsim::launch
