#include "fit/fitter.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace fabricsim::fit {
namespace {

/// Each figure counts the same, and within it each group, however many rows it has.
std::vector<double> weights_of(const std::vector<Case>& cases, const std::map<std::string, double>& of_figure,
                               const std::vector<std::string>& held_out = {}) {
  std::map<std::string, std::map<std::string, double>> counts;
  for (const Case& each : cases) {
    for (const Point& point : each.points) {
      ++counts[point.figure][point.group];
    }
  }
  for (const auto& [figure, weight] : of_figure) {
    if (!counts.contains(figure)) {
      throw InputError(in_quotes(figure) + " is no figure of these rows; name one as the table of errors does");
    }
  }
  std::vector<double> weights;
  for (const Case& each : cases) {
    for (const Point& point : each.points) {
      const auto& groups = counts[point.figure];
      const double weight = of_figure.contains(point.figure) ? of_figure.at(point.figure) : 1;
      const bool counts_now = held_out.empty() || !is_from(*point.row, held_out);
      weights.push_back((counts_now ? weight : 0) / static_cast<double>(groups.size()) / groups.at(point.group));
    }
  }
  return weights;
}

/// Log errors, for which it predicts again only the cases that a changed constant can affect.
class Residuals {
 public:
  Residuals(Catalog& catalog, Constants& constants, const std::vector<Case>& cases)
      : catalog_(catalog), constants_(constants), cases_(cases), states_(cases.size()) {}

  void evaluate(const std::vector<double>& values, std::optional<std::size_t> changed, std::vector<double>& residuals) {
    constants_.try_values(catalog_, values);
    auto first = residuals.begin();
    for (std::size_t index = 0; index < cases_.size(); ++index) {
      const Case& each = cases_[index];
      State& state = states_[index];
      if (!changed) {
        // The first prediction shows which constants the case reads. One that reads none never changes.
        if (state.errors.empty() || !state.waits.empty()) {
          state.errors = errors_of(each, state);
        }
        std::ranges::copy(state.errors, first);
      } else if (is_due(state, *changed)) {
        const std::vector<double> errors = errors_of(each, state);
        state.waits[*changed] = std::equal(errors.begin(), errors.end(), first) ? idle_iterations : 0;
        std::ranges::copy(errors, first);
      }
      first += std::ssize(each.points);
    }
  }

 private:
  /// A constant that a case reads may still change nothing, and is then tried on it again only now and then.
  static constexpr int idle_iterations = 4;

  struct State {
    std::vector<double> errors;
    std::map<std::size_t, int> waits;  ///< for each constant that it reads, the iterations until it is next tried
  };

  static bool is_due(State& state, std::size_t constant) {
    const auto found = state.waits.find(constant);
    return found != state.waits.end() && found->second-- <= 0;
  }

  void note_constants(const Origins& origins, State& state) const {
    for (std::size_t index = 0; index < constants_.list().size(); ++index) {
      const Location& place = constants_.list()[index].location;
      if (std::ranges::any_of(origins, [&](const auto& origin) {
            return origin.second.location.line == place.line && origin.second.location.file == place.file;
          })) {
        state.waits[index] = 0;
      }
    }
  }

  std::vector<double> errors_of(const Case& each, State& state) const {
    // A refused row counts as twice too long.
    std::vector<double> errors(each.points.size(), std::log(2.0));
    try {
      const Prediction prediction = each.predict(catalog_);
      if (state.errors.empty()) {
        note_constants(*prediction.origins, state);
      }
      std::ranges::transform(prediction.values, each.points, errors.begin(), [](double value, const Point& point) {
        return std::log(std::max(value / point.measured, 1e-9));
      });
    } catch (const InputError&) {
      return errors;
    }
    return errors;
  }

  Catalog& catalog_;
  Constants& constants_;
  const std::vector<Case>& cases_;
  std::vector<State> states_;
};

std::vector<FitParameter> parameters_of(const Constants& constants, const FitOptions& options) {
  std::vector<FitParameter> parameters;
  for (const Constant& constant : constants.list()) {
    FitParameter& range = parameters.emplace_back(constant.range);
    if (options.forget) {
      range.start = range.low > 0 ? std::sqrt(range.low * range.high) : (range.low + range.high) / 2;
    }
  }
  return parameters;
}

std::vector<double> as_written(std::vector<double> values, const Constants& constants) {
  std::ranges::transform(values, constants.list(), values.begin(), [](double value, const Constant& constant) {
    const FitParameter& range = constant.range;
    return value == range.start ? value : std::clamp(rounded(value), range.low, range.high);
  });
  return values;
}

/// The errors at the catalog's values, and their slopes there. A time is a sum of what its constants add, so the
/// straight lines are those of predicted / measured, against each constant itself.
class LinearErrors {
 public:
  LinearErrors(Residuals& residuals, const Constants& constants, std::size_t points, double step) : errors_(points) {
    for (const Constant& constant : constants.list()) {
      values_.push_back(constant.range.start);
    }
    residuals.evaluate(values_, std::nullopt, errors_);
    for (std::size_t index = 0; index < values_.size(); ++index) {
      const auto [start, low, high] = constants.list()[index].range;
      const double size = step * (low > 0 ? start : high - low);
      std::vector<double> moved = values_;
      moved[index] = start + size <= high ? start + size : std::max(low, start - size);
      std::vector<double>& column = slopes_.emplace_back(errors_);
      residuals.evaluate(moved, index, column);
      std::ranges::transform(column, errors_, column.begin(), [&](double after, double before) {
        return std::expm1(after - before) / (moved[index] - values_[index]);
      });
    }
  }

  void evaluate(const std::vector<double>& values, std::optional<std::size_t> /*changed*/,
                std::vector<double>& errors) const {
    constexpr double least_ratio = 0.05;
    for (std::size_t point = 0; point < errors.size(); ++point) {
      double ratio = 1;
      for (std::size_t index = 0; index < values.size(); ++index) {
        ratio += slopes_[index][point] * (values[index] - values_[index]);
      }
      errors[point] = errors_[point] + std::log(std::max(ratio, least_ratio));
    }
  }

 private:
  std::vector<double> values_;
  std::vector<double> errors_;
  std::vector<std::vector<double>> slopes_;  ///< by constant and point
};

}  // namespace

std::vector<Point> predictions(const Catalog& catalog, const std::vector<Case>& cases,
                               std::vector<std::string>& refusals) {
  std::vector<Point> points;
  for (const Case& each : cases) {
    const std::size_t first = points.size();
    points.insert(points.end(), each.points.begin(), each.points.end());
    try {
      const Prediction prediction = each.predict(catalog);
      for (std::size_t index = 0; index < each.points.size(); ++index) {
        points[first + index].predicted = prediction.values.at(index);
        points[first + index].spread = each.points[index].figure == "step time" ? prediction.spread : std::nullopt;
      }
    } catch (const InputError& error) {
      refusals.emplace_back(InputError(each.points.front().row->location, error.key(), error.problem()).what());
    }
  }
  return points;
}

std::vector<double> fit_constants(Catalog& catalog, Constants& constants, const std::vector<Case>& cases,
                                  const FitOptions& options) {
  Residuals residuals(catalog, constants, cases);
  const LeastSquaresProblem problem{parameters_of(constants, options), weights_of(cases, options.weights),
                                    std::bind_front(&Residuals::evaluate, &residuals)};
  std::vector<double> values = as_written(least_squares(problem, options.solver).values, constants);
  constants.try_values(catalog, values);
  return values;
}

std::vector<std::vector<double>> linear_refits(Catalog& catalog, Constants& constants, const std::vector<Case>& cases,
                                               const std::vector<std::vector<std::string>>& folds,
                                               const FitOptions& options) {
  Residuals residuals(catalog, constants, cases);
  const LinearErrors errors(residuals, constants, weights_of(cases, options.weights).size(), options.step);
  LeastSquaresOptions solver = options.solver;
  solver.progress = nullptr;
  std::vector<std::vector<double>> refits;
  for (const std::vector<std::string>& held : folds) {
    const LeastSquaresProblem problem{parameters_of(constants, options), weights_of(cases, options.weights, held),
                                      std::bind_front(&LinearErrors::evaluate, &errors)};
    refits.push_back(as_written(least_squares(problem, solver).values, constants));
  }
  return refits;
}

}  // namespace fabricsim::fit
