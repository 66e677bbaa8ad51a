#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "study/analysis/range.hpp"

namespace fabricsim {

/// A slowdown between the two ends of something that is not known. Both sides of it were planned anew for each end.
struct AssumptionSpan {
  std::string assumption;  ///< "how much tensor traffic is hidden"
  Range<double> replanned;
  std::optional<Range<double>> own;  ///< in the job's own layout
};

/// The time for the same work, over that of the cluster as it is.
struct Slowdown {
  double ratio = 1;
  Range<double> range{1, 1};  ///< holds the spans
  double gpu_ratio = 1;       ///< the GPUs that it takes for the same rate, if the work grows with them
  std::vector<AssumptionSpan> spans;
};

inline void widen(Range<double>& range, double value) {
  range = {std::min(range.low, value), std::max(range.high, value)};
}

/// Whether the errors of two clusters' kernels are common to both, so that only a difference between them is in doubt.
bool share_kernels(const Cluster& one, const Cluster& other);

/// Whether `one` has the same kernels and GPU count, and no more than `other` of any rate or size.
bool has_no_more(const Cluster& one, const Cluster& other);

/// A slower link is filled by fewer SMs, which leaves more to the math; and a search is not exhaustive. The faster
/// cluster could be run in the same way, so a cluster that has no more is not credited with a gain up to this.
inline constexpr double tuning_gain = 1.04;

/// The ratio of a cluster that has no more than one whose ratio is `least`.
inline double without_tuning_gain(double ratio, double least) {
  return tuning_gain * ratio > least ? std::max(ratio, least) : ratio;
}

}  // namespace fabricsim
