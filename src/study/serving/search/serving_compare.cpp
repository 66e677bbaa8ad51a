#include "study/serving/search/serving_compare.hpp"

#include "study/search/compare.hpp"

namespace fabricsim {

std::vector<ServingContender> compare_serving(const std::vector<Scenario>& scenarios, const ServingGoal& goal,
                                              const Workers& workers) {
  std::vector<ServingContender> contenders;
  for_each_job(scenarios, workers, [&](const Scenario& scenario, const Workers& own) {
    ServingContender& one = contenders.emplace_back(ServingContender{scenario.name, plan_serving(scenario, goal, own)});
    if (!one.plan.rows.empty()) {
      one.cost = token_cost(one.best(), scenario.operations);
    }
  });
  return contenders;
}

}  // namespace fabricsim
