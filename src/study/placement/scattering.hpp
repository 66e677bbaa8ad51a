#pragma once

#include <functional>

#include "study/simulate.hpp"

namespace fabricsim {

using DrawRunner = std::function<Simulation(const Fabric& drawn, int draw, const Progress& piece)>;

/// With no seed, runs several draws of a scattered placement or a spread of speeds, and gives the first with its times
/// scaled to their mean. Anything else is run once.
Simulation mean_over_draws(const Cluster& cluster, const Progress& progress, const DrawRunner& run);

}  // namespace fabricsim
