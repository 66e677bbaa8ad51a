#pragma once

#include <vector>

#include "study/calibration/calibration_knobs.hpp"
#include "study/calibration/calibration_series.hpp"

namespace fabricsim {

struct FittedKnob {
  CalibrationKnob knob;
  double value = 0;
};

/// Fits the knobs that the measurements can tell apart, and keeps those that the fit cannot do without.
std::vector<FittedKnob> fit_knobs(const Cluster& cluster, const std::vector<CalibrationKnob>& knobs,
                                  const std::vector<MeasuredSeries>& measured);

Cluster with_knobs(Cluster cluster, const std::vector<FittedKnob>& knobs);

}  // namespace fabricsim
