#pragma once

#include "study/serving/search/serving_space.hpp"

// Output for each GPU against speed for each user.
namespace fabricsim {

/// Runs the most promising layout at each of some speeds, from a lone user's down to that of the most output.
std::vector<ServedJob> sample_frontier(const Testbed& testbed, const ServingSpace& space, const Workers& workers);

/// The runs that no other beats in both, the most output first, and thinned where they crowd. `chosen` is never thinned
/// out. Runs that break the limit on the first token count only if all do.
std::vector<ServedJob> frontier_of(std::vector<ServedJob> runs, const ServedJob* chosen);

}  // namespace fabricsim
