#include "input/huggingface/families.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace fabricsim::hugging_face {
namespace {

/// They live as long as the catalog does.
using Families = std::vector<const Tree*>;

Families families_in(const Catalog& catalog) {
  Families families;
  for (const std::string& name : catalog.names(family_catalog)) {
    for (const Tree& family : catalog.document(catalog.find(family_catalog, name))->children) {
      families.push_back(&family);
    }
  }
  return families;
}

const Tree* family_named(const Families& families, std::string_view name) {
  const auto found = std::ranges::find_if(families, [&](const Tree* family) { return same_name(family->name, name); });
  return found == families.end() ? nullptr : *found;
}

void lay_over(Tree& under, const Tree& over) {
  for (const Tree& entry : over.children) {
    const auto found = std::ranges::find(under.children, entry.name, &Tree::name);
    if (found == under.children.end()) {
      under.children.push_back(entry);
    } else if (found->kind == Tree::Kind::mapping && entry.kind == Tree::Kind::mapping) {
      lay_over(*found, entry);
    } else {
      *found = entry;
    }
  }
}

void add_family(Tree& whole, const Families& families, const Tree& family, int depth) {
  if (const Tree* like = family.find("like")) {
    for (const Tree& name : like->kind == Tree::Kind::list ? like->children : std::vector{*like}) {
      const Tree* other = family_named(families, name.text);
      if (other == nullptr || depth > limits::base_depth) {
        throw InputError(like->location, "like",
                         in_quotes(name.text) + " is no family, or leads back here; name another");
      }
      add_family(whole, families, *other, depth + 1);
    }
  }
  lay_over(whole, family);
}

/// A name that starts with a dot is a part that families share.
bool is_model_type(std::string_view name) { return !name.starts_with('.'); }

[[noreturn]] void refuse_type(const Families& families, const Tree& config, const Tree* type) {
  std::vector<std::string> known;
  for (const Tree* family : families) {
    if (is_model_type(family->name)) {
      known.push_back(family->name);
    }
  }
  std::ranges::sort(known);
  const Tree* classes = config.find("architectures");
  const std::string of_class =
      classes != nullptr && !classes->children.empty() ? " (" + in_quotes(classes->children.front().text) + ")" : "";
  const std::string problem =
      type != nullptr ? fmt::format("the architecture {}{} cannot be modelled", in_quotes(type->text), of_class)
                      : "is missing" + of_class;
  throw InputError(type != nullptr ? type->location : config.location, "model_type",
                   fmt::format("{}; describe the model by its keys, or use one of {}", problem, join(known, ", ")));
}

}  // namespace

Tree family_of(const Catalog& catalog, const Tree& config, const std::string& usual_type) {
  const Families families = families_in(catalog);
  const Tree* type = config.find("model_type");
  type = type != nullptr && !type->text.empty() ? type : nullptr;
  const Tree* family = family_named(families, type != nullptr ? trimmed(type->text) : usual_type);
  if (family == nullptr || !is_model_type(family->name)) {
    refuse_type(families, config, type);
  }
  Tree whole{.kind = Tree::Kind::mapping, .name = family->name, .location = family->location};
  add_family(whole, families, *family, 0);
  return whole;
}

}  // namespace fabricsim::hugging_face
