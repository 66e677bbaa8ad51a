#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace fabricsim {

/// One unknown. With `low` above zero it moves by ratios, and else by differences.
struct FitParameter {
  double start = 0;
  double low = 0;
  double high = 0;
};

struct LeastSquaresProblem {
  std::vector<FitParameter> parameters;
  std::vector<double> weights;  ///< one for each residual; only their proportions matter

  /// Sets the residuals for these values. With `changed`, they come in as those of values that differ in only that
  /// parameter, so the ones that it cannot affect may be left alone.
  std::function<void(const std::vector<double>& values, std::optional<std::size_t> changed,
                     std::vector<double>& residuals)>
      evaluate;
};

struct LeastSquaresOptions {
  int iterations = 30;
  /// Residuals well under this count by their square, and those well over it by their size, so outliers pull little.
  double robust_scale = 0.05;
  /// The loss of moving one parameter across its whole range. It holds what the data leave open at its start.
  double pull = 0.002;
  /// The step for derivatives, as a share of a parameter's range: wide enough to step over a model's small jumps.
  double step = 0.01;
  /// Called after each iteration with its number and loss.
  std::function<void(int, double)> progress;
};

struct LeastSquaresResult {
  std::vector<double> values;
  double initial_loss = 0;  ///< about the weighted mean of the residuals' sizes
  double loss = 0;
  int iterations = 0;
};

/// Levenberg-Marquardt within bounds, reweighted for a pseudo-Huber loss. The loss never rises, and a parameter that
/// changes no residual keeps its start.
LeastSquaresResult least_squares(const LeastSquaresProblem& problem, const LeastSquaresOptions& options = {});

}  // namespace fabricsim
