#pragma once

#include <optional>
#include <vector>

#include "study/search/layout_search.hpp"

namespace fabricsim {

/// Plans one job on one network after another, and remembers the layouts that did well.
class NetworkPlanner {
 public:
  /// The scenario and the workers must outlive it.
  NetworkPlanner(const Scenario& scenario, SearchOptions options, const Workers& workers);

  /// The fastest layout that fits, as `plan` finds it; nothing if that is slower than `slowest`.
  std::optional<JobResult> best_on(const Cluster& cluster, Pace slowest);

  /// Of the best of the layouts that it remembers; `no_pace_limit` if none is faster than `slowest`.
  /// Threads may call it at once.
  Pace known_pace_on(const Cluster& cluster, Pace slowest) const;

  Count plans() const { return plans_; }
  /// Of the last plan, if nothing fitted.
  const std::optional<NearMiss>& near_miss() const { return near_miss_; }

 private:
  void remember_own(const Fabric& fabric, const LayoutSpace& space);
  std::optional<JobResult> best_known_on(const Fabric& fabric, Pace slowest) const;

  Workload workload_;
  SearchOptions options_;
  const Workers& workers_;
  std::vector<JobResult> winners_;
  std::optional<NearMiss> near_miss_;
  Count plans_ = 0;
};

}  // namespace fabricsim
