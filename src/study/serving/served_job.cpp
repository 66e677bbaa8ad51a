#include "study/serving/served_job.hpp"

#include <algorithm>
#include <cmath>

namespace fabricsim {

ServedJob serve(const Scenario& scenario, const Progress& progress) {
  const ServingJob job = serving_job(scenario);
  const auto fabric = std::make_shared<const Fabric>(scenario.cluster);
  const auto model_server = std::make_shared<ModelServer>(*fabric, job, scenario.workload.correction);
  return {fabric, model_server,
          model_server->run(model_server->own_load(), {.draws = arrival_draws, .progress = progress})};
}

double strain_of(const ServingResult& result, const ServingLimits& limits) {
  const auto share = [&](const Distribution& time, const std::optional<Seconds>& limit) {
    return limit ? time.of(limits.of) / *limit : 0;
  };
  return std::max(share(result.ttft, limits.ttft), share(result.tpot, limits.tpot));
}

double margin_between(const ServedJob& one, const ServedJob& other) {
  return std::expm1(std::hypot(one.result.spreads.rate, other.result.spreads.rate));
}

}  // namespace fabricsim
