#pragma once

#include <functional>

#include "study/simulate.hpp"

namespace fabricsim {

/// Runs several draws of a scattered placement that has no seed, and gives the first with its times scaled to their
/// mean. Any other placement is run once.
Simulation mean_over_draws(const Fabric& fabric, const Progress& progress,
                           const std::function<Simulation(int draw, const Progress& piece)>& run);

}  // namespace fabricsim
