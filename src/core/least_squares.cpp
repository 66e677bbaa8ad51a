#include "core/least_squares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace fabricsim {
namespace {

using Numbers = std::vector<double>;

/// Where a value lies between its bounds, from 0 to 1.
double position_in_range(const FitParameter& parameter, double value) {
  const auto [start, low, high] = parameter;
  return low > 0 ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

double value_in_range(const FitParameter& parameter, double position) {
  const auto [start, low, high] = parameter;
  if (position == position_in_range(parameter, start)) {
    return start;
  }
  return std::clamp(low > 0 ? low * std::pow(high / low, position) : low + position * (high - low), low, high);
}

/// Gaussian elimination, which needs no pivots on a positive definite matrix.
Numbers solve_positive_definite(std::vector<Numbers> matrix, Numbers right) {
  const std::size_t size = right.size();
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    for (std::size_t row = pivot + 1; row < size; ++row) {
      const double factor = matrix[row][pivot] / matrix[pivot][pivot];
      for (std::size_t column = pivot; column < size; ++column) {
        matrix[row][column] -= factor * matrix[pivot][column];
      }
      right[row] -= factor * right[pivot];
    }
  }
  for (std::size_t row = size; row-- > 0;) {
    for (std::size_t column = row + 1; column < size; ++column) {
      right[row] -= matrix[row][column] * right[column];
    }
    right[row] /= matrix[row][row];
  }
  return right;
}

class Marquardt {
 public:
  Marquardt(const LeastSquaresProblem& problem, const LeastSquaresOptions& options)
      : problem_(problem), options_(options), weights_(problem.weights) {
    const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
    for (double& weight : weights_) {
      weight = total > 0 ? weight / total : 0;
    }
    for (const FitParameter& parameter : problem.parameters) {
      if (!(parameter.low < parameter.high && parameter.low <= parameter.start && parameter.start <= parameter.high)) {
        throw std::invalid_argument("a parameter of a fit must start between two different bounds");
      }
      start_.push_back(position_in_range(parameter, parameter.start));
    }
    best_ = trial_at(start_);
  }

  LeastSquaresResult minimise() {
    constexpr double least_gain = 1e-4;
    LeastSquaresResult result{.initial_loss = best_.loss};
    // Differences are one-sided, and the side alternates: the fit ends only when neither shows a way down.
    for (int stalled = 0; stalled < 2 && result.iterations < options_.iterations && !start_.empty();) {
      const double before = best_.loss;
      descend(slopes(result.iterations % 2 == 0 ? options_.step : -options_.step));
      stalled = best_.loss < before * (1 - least_gain) ? 0 : stalled + 1;
      ++result.iterations;
      if (options_.progress) {
        options_.progress(result.iterations, best_.loss);
      }
    }
    result.values = values_at(best_.positions);
    result.loss = best_.loss;
    return result;
  }

 private:
  struct Trial {
    Numbers positions;
    Numbers residuals;
    double loss = 0;
  };

  Numbers values_at(const Numbers& positions) const {
    Numbers values(positions.size());
    std::ranges::transform(problem_.parameters, positions, values.begin(), value_in_range);
    return values;
  }

  Trial trial_at(const Numbers& positions) const {
    Trial trial{positions, Numbers(weights_.size())};
    problem_.evaluate(values_at(positions), std::nullopt, trial.residuals);
    for (std::size_t row = 0; row < weights_.size(); ++row) {
      trial.loss += weights_[row] * (std::hypot(trial.residuals[row], options_.robust_scale) - options_.robust_scale);
    }
    for (std::size_t index = 0; index < positions.size(); ++index) {
      trial.loss += options_.pull * std::pow(positions[index] - start_[index], 2);
    }
    return trial;
  }

  /// For each parameter, the slope of every residual.
  std::vector<Numbers> slopes(double step) const {
    std::vector<Numbers> columns;
    for (std::size_t index = 0; index < start_.size(); ++index) {
      Numbers moved = best_.positions;
      const double inward = moved[index] + step < 0 || moved[index] + step > 1 ? -step : step;
      moved[index] += inward;
      Numbers& column = columns.emplace_back(best_.residuals);
      problem_.evaluate(values_at(moved), index, column);
      std::ranges::transform(column, best_.residuals, column.begin(),
                             [inward](double after, double before) { return (after - before) / inward; });
    }
    return columns;
  }

  struct NormalEquations {
    std::vector<Numbers> curvature;
    Numbers downhill;
  };

  NormalEquations normal_equations(const std::vector<Numbers>& columns) const {
    const std::size_t size = columns.size();
    NormalEquations equations{std::vector<Numbers>(size, Numbers(size)), Numbers(size)};
    std::vector<bool> held(size);
    for (std::size_t index = 0; index < size; ++index) {
      Numbers weighted = columns[index];
      for (std::size_t row = 0; row < weighted.size(); ++row) {
        weighted[row] *= weights_[row] / std::hypot(best_.residuals[row], options_.robust_scale);
      }
      const auto dot = [&](const Numbers& other) {
        return std::inner_product(other.begin(), other.end(), weighted.begin(), 0.0);
      };
      const double position = best_.positions[index];
      const double downhill = -dot(best_.residuals) - 2 * options_.pull * (position - start_[index]);
      // A parameter that presses against its bound stays out of the step.
      held[index] = (position <= 0 && downhill < 0) || (position >= 1 && downhill > 0);
      equations.downhill[index] = held[index] ? 0 : downhill;
      equations.curvature[index][index] = dot(columns[index]) + 2 * options_.pull + 1e-12;
      for (std::size_t other = 0; other < index; ++other) {
        const double coupling = held[index] || held[other] ? 0 : dot(columns[other]);
        equations.curvature[index][other] = equations.curvature[other][index] = coupling;
      }
    }
    return equations;
  }

  /// Takes the boldest step that lowers the loss, if any does.
  void descend(const std::vector<Numbers>& columns) {
    constexpr double longest_step = 0.3;
    const NormalEquations equations = normal_equations(columns);
    for (const double damping : {1e-3, 0.1, 1.0, 10.0, 100.0}) {
      std::vector<Numbers> damped = equations.curvature;
      for (std::size_t index = 0; index < damped.size(); ++index) {
        damped[index][index] *= 1 + damping;
      }
      Numbers positions = solve_positive_definite(std::move(damped), equations.downhill);
      std::ranges::transform(best_.positions, positions, positions.begin(), [&](double from, double step) {
        return std::clamp(from + std::clamp(step, -longest_step, longest_step), 0.0, 1.0);
      });
      if (Trial trial = trial_at(positions); trial.loss < best_.loss) {
        best_ = std::move(trial);
        return;
      }
    }
  }

  const LeastSquaresProblem& problem_;
  const LeastSquaresOptions& options_;
  Numbers weights_;
  Numbers start_;
  Trial best_;
};

}  // namespace

LeastSquaresResult least_squares(const LeastSquaresProblem& problem, const LeastSquaresOptions& options) {
  return Marquardt(problem, options).minimise();
}

}  // namespace fabricsim
