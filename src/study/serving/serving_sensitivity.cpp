#include "study/serving/serving_sensitivity.hpp"

#include <string_view>

namespace fabricsim {

std::vector<ServingImprovement> sensitivity(const Scenario& scenario, const ServingResult& own,
                                            const Workers& workers) {
  const std::vector<HardwareChange> changes = hardware_changes();
  std::vector<ServingImprovement> improvements(changes.size());
  workers.for_each(changes.size(), [&](std::size_t index, int /*thread*/) {
    const HardwareChange& change = changes[index];
    Scenario improved = scenario;
    change.apply(improved.cluster);
    if (std::string_view(change.name) == "latency") {
      // The engine's own kernels have latencies that no link declares.
      EngineCommunication& engine = improved.workload.serving.value().engine.communication;
      engine.latency /= 2;
      engine.transfer_latency /= 2;
    }
    const ServingResult result = serve(improved, workers.progress().unheard()).result;
    improvements[index] = {change, result, own.latency.mean / result.latency.mean};
  });
  return improvements;
}

}  // namespace fabricsim
