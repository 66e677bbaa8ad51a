#pragma once

#include <optional>

#include "study/simulate.hpp"

namespace fabricsim {

/// The longest step of a scenario under a lucky and an unlucky draw of its hashes. Four draws in five lie between.
struct HashRange {
  Seconds lucky;
  Seconds unlucky;
};

/// Nothing unless the simulation is the mean over hashed routes alone: a seed picks one draw, and a scattered placement
/// has a range of its own.
std::optional<HashRange> hash_range(Scenario scenario, const Simulation& simulation, Folding folding,
                                    const Progress& progress);

}  // namespace fabricsim
