#pragma once

#include <functional>
#include <optional>

#include "fit/measurements.hpp"
#include "input/catalog.hpp"
#include "scenario/origins.hpp"

namespace fabricsim::fit {

/// One measured number.
struct Point {
  const Row* row = nullptr;
  std::string figure;  ///< what it is a measure of: `gemm`, `step time`
  std::string group;   ///< its source; each group counts the same within a figure
  double measured = 0;
  std::optional<double> predicted;  ///< none: the model refused the row
  std::optional<double> spread;     ///< half of the stated range, as a natural logarithm
};

struct Prediction {
  std::vector<double> values;              ///< one for each point
  std::shared_ptr<const Origins> origins;  ///< of every key that went into them
  std::optional<double> spread;            ///< of a step time
};

/// Points that are predicted together, because they share a GPU, a fabric or a simulation.
struct Case {
  std::vector<Point> points;
  std::function<Prediction(const Catalog&)> predict;
};

/// The cases point into `rows`.
std::vector<Case> cases_of(TableName table, const std::vector<Row>& rows);

}  // namespace fabricsim::fit
