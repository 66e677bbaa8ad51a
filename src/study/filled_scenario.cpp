#include "study/filled_scenario.hpp"

#include "model/architecture.hpp"
#include "study/serving/server.hpp"
#include "study/simulate.hpp"

namespace fabricsim {

Scenario filled_scenario(Scenario scenario, const Progress& progress) {
  if (scenario.workload.serving) {
    const Fabric fabric(scenario.cluster);
    scenario.workload.serving = ModelServer(fabric, serving_job(scenario)).serving();
    Model& model = scenario.workload.model.value();
    architecture_of(model).fill(model, false);
  } else if (scenario.workload.model || !scenario.jobs.empty()) {
    const Simulation simulation = simulate(scenario, Folding::folded, progress);
    for (std::size_t index = 0; index < simulation.jobs.size(); ++index) {
      WrittenWorkload& workload = scenario.jobs.empty() ? scenario.workload : scenario.jobs[index].workload;
      if (const std::optional<StepFacts>& facts = simulation.jobs[index].training; facts && workload.model) {
        workload.training = facts->training;
        architecture_of(*workload.model).fill(*workload.model, workload.training.framework.defaults.dropout);
      }
    }
  }
  scenario.cluster = with_defaults(scenario.cluster);
  return scenario;
}

}  // namespace fabricsim
