#pragma once

#include "study/export/restriction.hpp"
#include "study/export/slowdown.hpp"
#include "study/serving/search/serving_plan.hpp"

namespace fabricsim {

/// What becomes of a serving job on one cluster.
struct RestrictedServing {
  std::optional<ServedJob> replanned;  ///< with the most output within the job's limits, if any layout keeps them
  Shortfall shortfall;                 ///< if none does
  PeerWay way = PeerWay::own;
  Scenario scenario;
  double output = 0;  ///< tokens in a second
  std::optional<Slowdown> slowdown;
  bool is_held_back = false;  ///< see `tuning_gain`
  std::string error;          ///< why the job cannot run there at all
};

/// Lowers the row's output to this slowdown.
void hold_back(RestrictedServing& row, double ratio);

/// Plans one serving job on its own cluster, and then on others.
class ServingUnderLimits {
 public:
  ServingUnderLimits(const Scenario& scenario, ServingKeys fixed, const Workers& workers);

  const RestrictedServing& baseline() const { return baseline_; }
  /// With a slowdown that has no range yet.
  RestrictedServing planned(const Restriction& restriction, const Workers& workers) const;
  void add_range(RestrictedServing& row) const;

 private:
  RestrictedServing planned_on(Scenario scenario, const Workers& workers) const;

  ServingGoal goal_;
  RestrictedServing baseline_;
};

}  // namespace fabricsim
