#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "scenario/measured_run.hpp"
#include "scenario/scenario.hpp"

namespace fabricsim {

/// What the user says of the runs, where a log does not.
struct CalibrationOptions {
  std::optional<Operation> operation;
  std::optional<int> gpus;
  std::optional<Algorithm> algorithm;
  bool fits_faulty_runs = false;
};

struct CalibratedConstant {
  std::string key;
  double before = 0;  ///< in `unit`
  double after = 0;
  std::string unit;

  /// As a scenario would hold it.
  std::string text(double value) const;
};

/// The mean of |simulated / measured - 1|, on sizes that the fit did not see.
struct HeldOutError {
  int sizes = 0;
  double before = 0;
  double after = 0;
};

struct CalibratedSeries {
  Operation operation = Operation::all_reduce;
  int gpus = 0;
  int nodes = 0;
  HeldOutError error;
};

struct ClusterCalibration {
  std::vector<CalibratedConstant> constants;  ///< none if no fit lowers the held-out error
  std::vector<CalibratedSeries> series;
  HeldOutError error;
  int fitted_sizes = 0;
  int most_nodes = 1;  ///< that a run used
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

/// Fits the few constants of the cluster that the runs determine. A run far below what the hardware should give gets
/// a warning and is not fitted.
ClusterCalibration calibrate_cluster(const Cluster& cluster, const std::vector<MeasuredRun>& runs,
                                     const CalibrationOptions& options = {});

struct StepCalibration {
  Seconds measured;
  Seconds simulated;  ///< with no correction
  Correction correction;
  std::vector<std::string> warnings;
};

/// The correction that replaces any that the job had.
StepCalibration calibrate_step(Scenario scenario, Seconds measured, const Progress& progress = {});

}  // namespace fabricsim
