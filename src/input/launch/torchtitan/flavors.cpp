#include "input/launch/torchtitan/flavors.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "input/scenario_reader.hpp"

namespace fabricsim::launch {
namespace {

std::shared_ptr<const Tree> titan_flavors(const Catalog& catalog) {
  return catalog.document(catalog.root() / "workloads/launchers/torchtitan-flavors.yaml");
}

const Tree& keys_of_flavor(const Tree& flavor) {
  const Tree* keys = flavor.find("model");
  if (keys == nullptr) {
    throw InputError(flavor.location, flavor.name, "has no model; give a preset's name, or its keys");
  }
  return *keys;
}

}  // namespace

Tree model_of_flavor(const Catalog& catalog, const std::string& name, const Location& location) {
  const std::shared_ptr<const Tree> flavors = titan_flavors(catalog);
  std::vector<std::string> known;
  for (const Tree& flavor : flavors->children) {
    // `8B_flex` and `17bx16e_irope` choose an attention kernel or a mask, and keep the shape.
    if (same_name(name, flavor.name) || (name.starts_with(flavor.name + "_") && !name.ends_with("_moe"))) {
      return keys_of_flavor(flavor);
    }
    known.push_back(flavor.name);
  }
  throw InputError(location, "model.flavor",
                   fmt::format("{} is not known, so import its config.json too, or set `model`; {}", in_quotes(name),
                               suggestion(name, known)));
}

std::optional<TorchtitanFlavor> flavor_of(const Catalog& catalog, const Model& model) {
  const auto shape = [](Model one) {
    one.mtp_layers = 0;
    return std::tuple(one.layers, one.hidden, one.heads, one.window, parameter_count(one), active_parameter_count(one));
  };
  const std::shared_ptr<const Tree> flavors = titan_flavors(catalog);
  for (const Tree& flavor : flavors->children) {
    const std::optional<Model> known =
        read_scenario(catalog, nested_under("model", keys_of_flavor(flavor))).workload.model;
    if (known && shape(*known) == shape(model)) {
      const Tree* only = flavor.find("only");
      const std::size_t space = flavor.name.find(' ');
      return TorchtitanFlavor{.family = flavor.name.substr(0, space),
                              .size = flavor.name.substr(space + 1),
                              .in_toml = only == nullptr || only->text == "toml",
                              .in_python = only == nullptr || only->text == "python"};
    }
  }
  return std::nullopt;
}

}  // namespace fabricsim::launch
