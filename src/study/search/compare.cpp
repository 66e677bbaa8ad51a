#include "study/search/compare.hpp"

#include "study/search/plan.hpp"

namespace fabricsim {

std::vector<Contender> compare(const std::vector<Scenario>& scenarios, const SearchOptions& options,
                               const Workers& workers) {
  std::vector<Contender> contenders;
  for (const Scenario& scenario : scenarios) {
    try {
      Plan planned = plan(scenario, options, 1, workers.piece(contenders.size(), scenarios.size()));
      Contender& contender = contenders.emplace_back(Contender{.name = scenario.name, .near_miss = planned.near_miss});
      if (!planned.rows.empty()) {
        contender.best = campaign_of(Fabric(scenario.cluster), std::move(planned.rows.front()), scenario.operations);
      }
    } catch (const InputError& error) {
      const InputError located = locate(error, *scenario.origins);
      throw located.location().file.empty() ? InputError({scenario.name}, error.key(), error.problem()) : located;
    }
  }
  return contenders;
}

}  // namespace fabricsim
