#pragma once

#include <string>
#include <vector>

#include "report/report.hpp"
#include "study/calibration/calibration.hpp"

namespace fabricsim {

// What a calibration found, in sentences that head its YAML, and as JSON.
std::vector<std::string> calibration_summary(const ClusterCalibration& calibration);
std::vector<std::string> calibration_summary(const StepCalibration& calibration);
Json calibration_json(const ClusterCalibration& calibration);
Json calibration_json(const StepCalibration& calibration);

/// The line by which a report owns up to a correction.
std::string correction_notice(const Correction& correction);

}  // namespace fabricsim
