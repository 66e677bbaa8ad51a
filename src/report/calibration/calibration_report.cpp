#include "report/calibration/calibration_report.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/format.hpp"

namespace fabricsim {
namespace {

Json held_out_json(const HeldOutError& error) {
  const auto figure = [&](double value) { return error.sizes > 0 ? Json(value) : Json(); };
  return {{"held_out_sizes", error.sizes},
          {"held_out_error_before", figure(error.before)},
          {"held_out_error_after", figure(error.after)}};
}

std::string held_out_phrase(const HeldOutError& error) {
  return fmt::format("{} before, {} after", percent(error.before), percent(error.after));
}

}  // namespace

std::vector<std::string> calibration_summary(const ClusterCalibration& calibration) {
  std::vector<std::string> lines{calibration.fitted_sizes == 0
                                     ? "Not calibrated: every run is far below what the hardware should give."
                                     : fmt::format("Calibrated on {} of nccl-tests: {} changed.",
                                                   counted(calibration.fitted_sizes, "size"),
                                                   counted(std::ssize(calibration.constants), "constant"))};
  if (calibration.error.sizes == 0) {
    lines.emplace_back("No size could be held out to test the fit; measure a range, as with -b 8 -e 8G -f 2.");
  } else {
    lines.push_back(fmt::format("Mean error on {}: {}.", counted(calibration.error.sizes, "held-out size"),
                                held_out_phrase(calibration.error)));
  }
  for (const CalibratedSeries& series : calibration.series) {
    lines.push_back(fmt::format(
        "- {} on {} in {}{}", name_of(series.operation), counted(series.gpus, "GPU"), counted(series.nodes, "node"),
        series.error.sizes == 0 || calibration.series.size() == 1 ? "" : ": " + held_out_phrase(series.error)));
  }
  lines.insert(lines.end(), calibration.notes.begin(), calibration.notes.end());
  return lines;
}

std::vector<std::string> calibration_summary(const StepCalibration& calibration) {
  const double gap = calibration.correction.factor - 1;
  return {fmt::format("The measured step of {} is {} {} than the simulated {}.", human(calibration.measured),
                      percent(std::abs(gap)), gap < 0 ? "shorter" : "longer", human(calibration.simulated)),
          fmt::format(
              "Every report of this job now multiplies its times by correction.factor, and says so.{}",
              gap > 0 ? fmt::format(" For what would explain the gap, run: fabricsim diagnose JOB --step-time {:.6g}s",
                                    calibration.measured.value())
                      : "")};
}

Json calibration_json(const ClusterCalibration& calibration) {
  Json json = held_out_json(calibration.error);
  json["fitted_sizes"] = calibration.fitted_sizes;
  json["constants"] = Json::array();
  for (const CalibratedConstant& constant : calibration.constants) {
    json["constants"].push_back(
        {{"key", constant.key}, {"before", constant.before}, {"after", constant.after}, {"unit", constant.unit}});
  }
  json["results"] = Json::array();
  for (const CalibratedSeries& series : calibration.series) {
    json["results"].push_back(
        {{"operation", name_of(series.operation)}, {"gpus", series.gpus}, {"nodes", series.nodes}});
    json["results"].back().update(held_out_json(series.error));
  }
  json["notes"] = calibration.notes;
  return json;
}

Json calibration_json(const StepCalibration& calibration) {
  return {{"measured_step_time_s", calibration.measured.value()},
          {"simulated_step_time_s", calibration.simulated.value()},
          {"gap", calibration.correction.factor - 1}};
}

std::string correction_notice(const Correction& correction) {
  return fmt::format("Calibrated: step times include a correction factor of {:.4g}{}.", correction.factor,
                     correction.label.empty() ? "" : " (" + correction.label + ")");
}

}  // namespace fabricsim
