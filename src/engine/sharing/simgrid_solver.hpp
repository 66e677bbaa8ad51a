#pragma once

#include <vector>

namespace fabricsim {

/// A flow that crosses a link `times` times uses it that many times over.
struct Crossing {
  int link = 0;
  int times = 1;
};

/// The max-min fair rate of each flow, from SimGrid's flow model. Every capacity is positive, and every flow crosses
/// at least one link. Threads take turns, since SimGrid is a singleton.
std::vector<double> simgrid_rates(const std::vector<double>& capacities,
                                  const std::vector<std::vector<Crossing>>& flows);

}  // namespace fabricsim
