#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "study/search/layout_search.hpp"

namespace fabricsim {

/// Plans one job on one network after another, and remembers the layouts that did well.
class NetworkPlanner {
 public:
  using Job = JobResult;
  using Miss = std::optional<NearMiss>;
  using Options = SearchOptions;

  /// The scenario and the workers must outlive it.
  NetworkPlanner(const Scenario& scenario, SearchOptions options, const Workers& workers);

  /// The fastest layout that fits, of the most promising that `plan` would try; nothing if that is slower than
  /// `slowest`.
  std::optional<JobResult> best_on(const Cluster& cluster, Pace slowest);

  /// Of the best of the layouts that it remembers; `no_pace_limit` if none is faster than `slowest`.
  /// Threads may call it at once.
  Pace known_pace_on(const Cluster& cluster, Pace slowest) const;

  /// None of those is faster, at a small part of the cost. Threads may call it at once.
  Pace known_bound_on(const Cluster& cluster) const;

  /// The layout as `simulate` would run it there. Threads may call it at once.
  JobResult confirmed(const Cluster& cluster, const JobResult& job) const;

  Count plans() const { return plans_; }
  /// Of the last plan, if nothing fitted.
  const std::optional<NearMiss>& near_miss() const { return near_miss_; }

 private:
  /// Winners by their places, each with a pace that it will not beat; the least first.
  using Prospects = std::vector<std::pair<Pace, std::size_t>>;

  const Model& model() const { return std::get<TrainingJob>(workload_.work).model; }
  Prospects bounds_on(const Fabric& fabric) const;
  Prospects prospects_on(const Fabric& fabric, Pace slowest) const;
  /// Nothing unless it is faster than `slowest`.
  std::optional<JobResult> run_winner(const Fabric& fabric, std::size_t winner, Pace slowest) const;
  void remember_own(const Fabric& fabric, const LayoutSpace& space);
  std::optional<JobResult> best_known_on(const Fabric& fabric, Pace slowest) const;

  const Scenario& scenario_;
  Workload workload_;
  SearchOptions options_;
  const Workers& workers_;
  std::vector<JobResult> winners_;
  std::optional<NearMiss> near_miss_;
  Count plans_ = 0;
};

}  // namespace fabricsim
