#pragma once

#include <vector>

#include "workload/training/setup.hpp"

namespace fabricsim::trainer {

/// Throws for a setting that the job's precision or GPUs cannot have.
void check_recipe(const Setup& setup, const std::vector<Hardware::Share>& gpus);

/// What the layers need to know of the job and its framework.
Recipe recipe_of(const Setup& setup);

}  // namespace fabricsim::trainer
