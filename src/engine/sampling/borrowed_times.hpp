#pragma once

#include "engine/sampling/sample.hpp"
#include "engine/sampling/whole_job.hpp"
#include "engine/sampling/whole_lanes.hpp"
#include "graph/timeline.hpp"

namespace fabricsim {

/// A run of a sample, and for each kind of replica the one in it that the others are likened to.
struct SampledRun {
  Sample sample;
  Timeline timeline;
  std::vector<ReplicaId> leads;
};

/// How long a task takes on the lanes of all replicas: what it took in the same position of the lead replica, with all
/// that hindered it there, plus what the lane's own GPU or links add to its time alone. It refers to its arguments.
class BorrowedTimes {
 public:
  BorrowedTimes(const WholeJob& job, const WholeLanes& lanes, const SampledRun& run);

  /// A lane takes `fixed + factor * own`, by the line of its lender.
  struct Line {
    double fixed = 0;
    double factor = 0;
  };
  struct Times {
    std::span<const Line> lines;  ///< for each lane of the run
    std::span<const std::int32_t> lenders;
    std::span<const double> own;
  };
  /// They hold until the next call.
  Times of(TaskId task);
  /// No path gains more than this over the run's.
  Seconds most_added() const;

 private:
  struct Loans {
    std::vector<std::int32_t> lenders;  ///< for each lane, the run's lane
    std::vector<std::int32_t> members;  ///< for each of the run's lanes, a rank or group of it
    std::vector<double> slowness;       ///< of each lane of ranks
  };

  bool is_sampled(const WholeLanes::Set& set, const WholeLanes::Member& member) const;
  Loans loans_of(const WholeLanes::Set& set, WorkId work) const;
  Seconds wait_for_gpu(SpanId span) const;

  const WholeJob& job_;
  const SampledRun& run_;
  std::vector<Loans> loans_;                     ///< of each set
  std::vector<std::size_t> places_;              ///< of each collective work, among its team's
  std::vector<std::vector<double>> lone_times_;  ///< of each collective work, on each lane
  std::vector<Line> lines_;
};

}  // namespace fabricsim
