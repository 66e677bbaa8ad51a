#pragma once

#include <functional>
#include <vector>

namespace fabricsim {

/// A flow that crosses a link `times` times uses it that many times over.
struct Crossing {
  int link = 0;
  int times = 1;
};

struct RoutedFlow {
  double most_rate = 0;
  std::vector<Crossing> route;
};

/// Gives other capacities to try, or none if the rates will do.
using CapacityCorrection = std::function<std::vector<double>(const std::vector<double>& rates)>;

/// The max-min fair rate of each flow, from SimGrid's flow model. Every capacity is positive, and every flow crosses
/// at least one link. Threads take turns, since SimGrid is a singleton.
std::vector<double> simgrid_rates(const std::vector<RoutedFlow>& flows, std::vector<double> capacities,
                                  const CapacityCorrection& corrected);

}  // namespace fabricsim
