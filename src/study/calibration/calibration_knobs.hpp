#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/least_squares.hpp"
#include "fabric/cluster.hpp"

namespace fabricsim {

/// A constant that a calibration may change.
struct CalibrationKnob {
  std::string key;
  std::string unit;
  FitParameter range;  ///< in `unit`
  std::function<void(Cluster&, double)> set;
  bool is_latency = false;
};

/// The constants of the cluster's network, and those inside its nodes. Where the data cannot tell two apart, the
/// earlier one takes the change. `least_share` of its present value is the floor of each rate.
std::vector<CalibrationKnob> network_knobs(const Cluster& cluster, double least_share);
std::vector<CalibrationKnob> node_knobs(const Cluster& cluster, double least_share);

}  // namespace fabricsim
