#pragma once

#include <string>

#include "study/serving/search/tuning.hpp"

namespace fabricsim {

struct ServingGoal {
  ServingKeys fixed;  ///< held at the job's own values
  std::size_t top = 1;
  bool with_frontier = false;
};

struct ServingPlan {
  /// The most output first, each under the largest load that keeps the limits: the best layout found for each shape of
  /// replica, with separate prefill and without.
  std::vector<ServedJob> rows;
  /// The job's own layout likewise; under the least load if it keeps the limits at none.
  std::optional<ServedJob> own;
  std::string own_problem;  ///< why there is none
  /// The most output first: runs that no other beats both in that and in the speed for each user. They keep the limit
  /// on the first token, if any run does.
  std::vector<ServedJob> frontier;
  Shortfall shortfall;  ///< where there are no rows
  Count shapes = 0;     ///< of replica, that were estimated
  Count layouts = 0;    ///< that were simulated
  Count runs = 0;       ///< of those, under one load each
};

/// Plans a serving job anew on its cluster. The result does not depend on the number of threads.
ServingPlan plan_serving(const Scenario& scenario, const ServingGoal& goal, const Workers& workers);

}  // namespace fabricsim
