#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "fit/cases.hpp"

namespace fabricsim::fit {

enum class StepFigure { time, peak_memory, reserved_memory };
constexpr auto names_of(StepFigure /*tag*/) { return std::array{"step time", "peak memory", "reserved memory"}; }

/// Simulates a row once. From then on it scales that time by the step's lower bound, which follows the constants as
/// closely as a fit needs, and costs a tenth or less.
class StepPredictor {
 public:
  StepPredictor(Tree document, std::vector<StepFigure> figures)
      : document_(std::move(document)), figures_(std::move(figures)) {}

  Prediction operator()(const Catalog& catalog);

 private:
  struct Machine;

  Tree document_;
  std::vector<StepFigure> figures_;
  std::shared_ptr<Machine> machine_;
  std::optional<double> over_bound_;
  std::optional<double> spread_;
};

}  // namespace fabricsim::fit
