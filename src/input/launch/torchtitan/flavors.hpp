#pragma once

#include "input/catalog.hpp"
#include "model/model.hpp"
#include "scenario/torchtitan_flavor.hpp"

// The models that torchtitan has built in, from workloads/launchers/torchtitan-flavors.yaml.
namespace fabricsim::launch {

/// The keys of the flavor that is named like `llama3 70B`. Throws for one that is not known.
Tree model_of_flavor(const Catalog& catalog, const std::string& name, const Location& location);

/// The flavor that has the model's shape, if any has.
std::optional<TorchtitanFlavor> flavor_of(const Catalog& catalog, const Model& model);

}  // namespace fabricsim::launch
