#include "study/calibration/calibration_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "collective/lone_timer.hpp"

namespace fabricsim {
namespace {

/// The log of simulated over measured time, for each size of each series. A collective that runs alone takes its lone
/// time, so the many trials of a fit need no engine.
std::vector<double> log_time_ratios(const Cluster& cluster, const std::vector<MeasuredSeries>& measured) {
  const int nodes = std::ranges::max_element(measured, {}, &MeasuredSeries::nodes)->nodes;
  const Fabric fabric(cluster_for_run(cluster, nodes));
  TrafficPlanner planner(fabric);
  std::vector<double> ratios;
  for (const MeasuredSeries& series : measured) {
    LoneTimer timer(planner, series.ranks);
    Collective collective = series.collective;
    for (const MeasuredTime& one : series.times) {
      collective.size = one.size;
      ratios.push_back(std::log(timer.time(planner.traffic(series.ranks, collective)) / one.time));
    }
  }
  return ratios;
}

class KnobFitter {
 public:
  KnobFitter(const Cluster& cluster, const std::vector<MeasuredSeries>& measured)
      : cluster_(cluster), measured_(measured), rows_(log_time_ratios(cluster, measured).size()) {}

  /// A knob is determined if it moves the times in a way that those before it cannot (Gram-Schmidt).
  std::vector<FittedKnob> determined(const std::vector<CalibrationKnob>& knobs) const {
    constexpr double least_own_effect = 0.03;  // doubling it shows as at least 2% on one size
    std::vector<FittedKnob> kept;
    std::vector<std::vector<double>> directions;
    for (const CalibrationKnob& knob : knobs) {
      std::vector<double> effect = effect_of(knob);
      for (const std::vector<double>& direction : directions) {
        const double along = dot(effect, direction);
        std::ranges::transform(effect, direction, effect.begin(),
                               [&](double own, double other) { return own - along * other; });
      }
      if (const double length = std::sqrt(dot(effect, effect)); length >= least_own_effect) {
        std::ranges::transform(effect, effect.begin(), [&](double own) { return own / length; });
        directions.push_back(std::move(effect));
        kept.push_back({knob, knob.range.start});
      }
    }
    return kept;
  }

  std::vector<FittedKnob> fitted(std::vector<FittedKnob> knobs, int iterations) const {
    const auto take = [&](const std::vector<double>& values) {
      for (std::size_t index = 0; index < values.size(); ++index) {
        knobs[index].value = values[index];
      }
    };
    LeastSquaresProblem problem{.weights = std::vector<double>(rows_, 1)};
    for (const auto& [knob, value] : knobs) {
      problem.parameters.push_back({value, knob.range.low, knob.range.high});
    }
    problem.evaluate = [&](const std::vector<double>& values, std::optional<std::size_t> /*changed*/,
                           std::vector<double>& residuals) {
      take(values);
      residuals = ratios(knobs);
    };
    take(least_squares(problem, {.iterations = iterations, .robust_scale = 0.02, .pull = 1e-4}).values);
    return knobs;
  }

  /// Whole channels and the tuner's choices put steps in the times, at which a descent stops. So between descents each
  /// knob is tried across its whole range.
  std::vector<FittedKnob> searched(std::vector<FittedKnob> knobs) const {
    constexpr int most_rounds = 4;
    constexpr int iterations = 12;
    constexpr double least_progress = 0.98;
    double before = error(knobs);
    for (int round = 0; round < most_rounds; ++round) {
      for (std::size_t index = 0; index < knobs.size(); ++index) {
        scan(knobs, index);
      }
      knobs = fitted(std::move(knobs), iterations);
      const double after = error(knobs);
      if (after >= least_progress * std::exchange(before, after)) {
        break;
      }
    }
    return knobs;
  }

  double error(const std::vector<FittedKnob>& knobs) const {
    const std::vector<double> all = ratios(knobs);
    return std::accumulate(all.begin(), all.end(), 0.0, [](double sum, double one) { return sum + std::abs(one); }) /
           static_cast<double>(rows_);
  }

 private:
  void scan(std::vector<FittedKnob>& knobs, std::size_t index) const {
    constexpr int steps = 12;
    const FitParameter range = knobs[index].knob.range;
    std::pair best(error(knobs), knobs[index].value);
    for (int step = 0; step <= steps; ++step) {
      knobs[index].value =
          std::min(range.low * std::pow(range.high / range.low, static_cast<double>(step) / steps), range.high);
      if (const double tried = error(knobs); tried < best.first) {
        best = {tried, knobs[index].value};
      }
    }
    knobs[index].value = best.second;
  }

  static double dot(const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  }

  std::vector<double> ratios(const std::vector<FittedKnob>& knobs) const {
    return log_time_ratios(with_knobs(cluster_, knobs), measured_);
  }

  /// The slope of each log time on the knob's log, over a span wide enough to reach past a rate that does not yet bind.
  std::vector<double> effect_of(const CalibrationKnob& knob) const {
    constexpr double nudge = 1.2;
    const double low = std::max(knob.range.start / nudge, knob.range.low);
    const double high = std::min(knob.range.start * nudge, knob.range.high);
    std::vector<double> effect = ratios({{knob, high}});
    std::ranges::transform(effect, ratios({{knob, low}}), effect.begin(),
                           [&](double up, double down) { return (up - down) / std::log(high / low); });
    return effect;
  }

  const Cluster& cluster_;
  const std::vector<MeasuredSeries>& measured_;
  std::size_t rows_;
};

}  // namespace

Cluster with_knobs(Cluster cluster, const std::vector<FittedKnob>& knobs) {
  for (const auto& [knob, value] : knobs) {
    knob.set(cluster, value);
  }
  return cluster;
}

std::vector<FittedKnob> fit_knobs(const Cluster& cluster, const std::vector<CalibrationKnob>& knobs,
                                  const std::vector<MeasuredSeries>& measured) {
  // A constant earns its place by lowering the mean error by this much, and by this share of it.
  constexpr double least_gain = 0.0005;
  constexpr double least_relative_gain = 0.05;
  const auto earns_place = [](double with, double without) {
    return without > with * (1 + least_relative_gain) + least_gain;
  };
  const KnobFitter fitter(cluster, measured);

  // Knobs join one by one, so that a later one explains only what the earlier ones could not.
  std::vector<FittedKnob> kept;
  double error = fitter.error(kept);
  for (FittedKnob& candidate : fitter.determined(knobs)) {
    if (error > least_gain) {
      kept.push_back(std::move(candidate));
      kept = fitter.searched(std::move(kept));
      error = fitter.error(kept);
    }
  }
  for (std::ptrdiff_t index = std::ssize(kept) - 1; index >= 0; --index) {
    std::vector<FittedKnob> fewer = kept;
    fewer.erase(fewer.begin() + index);
    fewer = fitter.searched(std::move(fewer));
    if (const double without = fitter.error(fewer); !earns_place(error, without)) {
      kept = std::move(fewer);
      error = without;
    }
  }
  return kept;
}

}  // namespace fabricsim
