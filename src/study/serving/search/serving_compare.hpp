#pragma once

#include "study/cost/token_cost.hpp"
#include "study/serving/search/serving_plan.hpp"

namespace fabricsim {

struct ServingContender {
  std::string name;
  ServingPlan plan;
  std::optional<TokenCost> cost;  ///< of its best row, if it has one

  const ServedJob& best() const { return plan.rows.front(); }
};

/// One for each scenario, in order, and called by the scenario's name.
std::vector<ServingContender> compare_serving(const std::vector<Scenario>& scenarios, const ServingGoal& goal,
                                              const Workers& workers);

}  // namespace fabricsim
