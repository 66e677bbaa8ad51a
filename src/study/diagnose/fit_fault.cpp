#include "study/diagnose/fit_fault.hpp"

#include <algorithm>
#include <cmath>

namespace fabricsim {
namespace {

/// Keeps the nearest of the faults that it has tried.
class NearestFault {
 public:
  NearestFault(Seconds measured, const FaultRunner& run) : measured_(measured), run_(run) {}

  /// The fault's step over the measured one, less 1.
  double miss_of(Fault fault, double slowdown = 1) {
    JobResult job = run_(fault.settings);
    const double miss = job.step_time / measured_ - 1;
    longest_ = std::max(longest_, job.step_time);
    // Of faults that give one step, the first is the mildest.
    if (const double distance = std::abs(std::log1p(miss)); distance < distance_ - 1e-9) {
      distance_ = distance;
      nearest_ = {std::move(fault), std::move(job), slowdown};
    }
    return miss;
  }

  bool is_within(double tolerance) const { return distance_ <= tolerance; }
  TriedFault take() {
    nearest_.longest = longest_;
    return std::move(nearest_);
  }

 private:
  Seconds measured_;
  const FaultRunner& run_;
  TriedFault nearest_;
  Seconds longest_;
  double distance_ = INFINITY;
};

/// A step is flat in a part's slowdown until the part sets the pace, and then close to linear. So the line through the
/// last two steps that were too long finds it, and bisection stands in where that line leaves the bracket.
void search_size(const Cause& cause, double gap, NearestFault& nearest) {
  constexpr int most_runs = 16;
  constexpr double close_enough = fit_tolerance / 2;
  struct Probe {
    double slowdown;
    double miss;
  };
  Probe below{1, 1 / gap - 1};
  Probe before = below;
  std::optional<Probe> above;
  double next = std::min(gap, cause.worst_slowdown);
  for (int run = 0; run < most_runs; ++run) {
    const Probe probe{next, nearest.miss_of(cause.sized(next), next)};
    if (nearest.is_within(close_enough) || (probe.miss < 0 && next >= cause.worst_slowdown)) {
      return;
    }
    const Probe other = probe.miss > 0 ? above.value_or(below) : before;
    (probe.miss > 0 ? above.emplace() : below) = probe;
    before = probe;
    const double rise = (probe.miss - other.miss) / (probe.slowdown - other.slowdown);
    next = rise > 0 ? probe.slowdown - probe.miss / rise : INFINITY;
    if (!above) {
      next = std::min({next, 8 * probe.slowdown, cause.worst_slowdown});
    } else if (!(next > below.slowdown && next < above->slowdown)) {
      next = std::sqrt(below.slowdown * above->slowdown);
    }
  }
}

}  // namespace

TriedFault fit_fault(const Cause& cause, Seconds healthy, Seconds measured, const FaultRunner& run) {
  NearestFault nearest(measured, run);
  if (cause.sized) {
    search_size(cause, measured / healthy, nearest);
  }
  for (const Fault& form : cause.forms) {
    if (!nearest.is_within(fit_tolerance)) {
      nearest.miss_of(form);
    }
  }
  return nearest.take();
}

}  // namespace fabricsim
