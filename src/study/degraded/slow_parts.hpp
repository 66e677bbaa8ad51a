#pragma once

#include "study/degraded/culprits.hpp"

namespace fabricsim {

/// What slow and failed parts do to a step: that of the slowest job, where there are several.
struct SlowPartsCost {
  Count parts = 0;
  Seconds step;
  Seconds healthy_step;
  std::vector<Culprit> culprits;  ///< none where the parts cost nothing
  Seconds culprits_step;          ///< with all other parts healthy
  /// Where the step is clearly shorter than the healthy one: the share of it that shrank most, and by how much.
  std::optional<PartTime> gain;
};

/// Runs the scenario again without its slow parts, and with only the worst. Nothing if it has none.
///
/// A training step that slow GPUs lengthen gets the healthy step's breakdown, with all that is added as stragglers.
std::optional<SlowPartsCost> charge_slow_parts(const Scenario& scenario, Simulation& simulation, Folding folding,
                                               const Progress& progress);

}  // namespace fabricsim
