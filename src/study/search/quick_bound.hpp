#pragma once

#include <limits>
#include <map>
#include <vector>

#include "core/workers.hpp"
#include "study/search/layout_space.hpp"
#include "study/search/stage_speeds.hpp"
#include "workload/training/bounds/step_estimator.hpp"
#include "workload/training/schedule/pipeline.hpp"

namespace fabricsim {

/// A step's time over its samples. Searches compare layouts by it, as their batches may differ.
using Pace = Seconds;
inline constexpr Pace no_pace_limit{std::numeric_limits<double>::infinity()};

/// Lower bounds on the pace that take well under a microsecond, for a cluster of any size.
///
/// Each block of the model is timed once for each width and micro-batch, alone on the first GPUs of a healthy,
/// untapered cluster of the fastest kind of node. A stage then needs at least the time of its own passes, after the
/// first micro-batch has reached it and before the last has gone back, with its kernels at the speed
/// of its slowest GPU.
class QuickBound {
 public:
  /// The space must outlive this.
  QuickBound(const Cluster& cluster, const LayoutSpace& space, const Workers& workers);

  /// Of all the split's layouts, as if its stages were equal and never waited.
  Pace without_bubble(const Split& split) const;
  /// Of all the split's layouts.
  Pace of(const Split& split) const;
  /// Of all variants of the candidate's schedule.
  Pace of(const Candidate& candidate) const { return of(candidate, speeds_.of(candidate.split)); }
  /// The same for several of one split.
  std::vector<Pace> of(const std::vector<Candidate>& schedules) const;

 private:
  struct WidthTimes {
    std::map<Count, std::vector<BlockTime>> sums;  ///< by micro-batch: for each position, of the blocks before it
    Seconds least_per_sample = no_pace_limit;
  };

  Pace of(const Candidate& candidate, const StageSpeeds::Orders& orders) const;
  void time_widths(const Cluster& probe, const Workers& workers);

  const LayoutSpace& space_;
  double factor_;
  StageSpeeds speeds_;
  std::map<Width, WidthTimes> widths_;
  std::vector<std::vector<int>> chunk_ends_;           ///< by the number of chunks: the position past each but the last
  std::map<std::pair<int, int>, Pipeline> pipelines_;  ///< by stages and virtual stages
};

}  // namespace fabricsim
