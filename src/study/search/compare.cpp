#include "study/search/compare.hpp"

#include "study/search/plan.hpp"

namespace fabricsim {

void for_each_job(const std::vector<Scenario>& scenarios, const Workers& workers,
                  const std::function<void(const Scenario&, const Workers&)>& study) {
  for (std::size_t index = 0; index < scenarios.size(); ++index) {
    const Scenario& scenario = scenarios[index];
    try {
      if (scenario.workload.serving.has_value() != scenarios.front().workload.serving.has_value()) {
        throw InputError(scenario.workload.serving ? "serving" : "training",
                         "jobs that train and jobs that serve do not compare; give jobs of one kind");
      }
      study(scenario, workers.piece(index, scenarios.size()));
    } catch (const InputError& error) {
      const InputError located = locate(error, *scenario.origins);
      throw located.location().file.empty() ? InputError({scenario.name}, error.key(), error.problem()) : located;
    }
  }
}

std::vector<Contender> compare(const std::vector<Scenario>& scenarios, const SearchOptions& options,
                               const Workers& workers) {
  std::vector<Contender> contenders;
  for_each_job(scenarios, workers, [&](const Scenario& scenario, const Workers& own) {
    Plan planned = plan(scenario, options, 1, own);
    Contender& contender = contenders.emplace_back(Contender{.name = scenario.name, .near_miss = planned.near_miss});
    if (!planned.rows.empty()) {
      contender.best = campaign_of(Fabric(scenario.cluster), std::move(planned.rows.front()), scenario.operations);
    }
  });
  return contenders;
}

}  // namespace fabricsim
