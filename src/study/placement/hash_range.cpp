#include "study/placement/hash_range.hpp"

#include <algorithm>

namespace fabricsim {

std::optional<HashRange> hash_range(Scenario scenario, const Simulation& simulation, Folding folding,
                                    const Progress& progress) {
  if (scenario.cluster.seed || simulation.jobs.front().scattering ||
      with_defaults(scenario.cluster).network.routing != Routing::ecmp || !Fabric(scenario.cluster).is_hashed()) {
    return std::nullopt;
  }
  const auto step_with = [&](double luck, int piece) {
    scenario.cluster.luck = luck;
    return step_time_of(simulate(scenario, folding, progress.piece(piece, 2)));
  };
  // Rare draws can pull the mean past the ninth in ten.
  const Seconds mean = step_time_of(simulation);
  return HashRange{std::min(mean, step_with(0.1, 0)), std::max(mean, step_with(0.9, 1))};
}

}  // namespace fabricsim
