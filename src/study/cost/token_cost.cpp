#include "study/cost/token_cost.hpp"

namespace fabricsim {

TokenCost token_cost(const ServedJob& job, const Operations& operations) {
  const Seconds time(1e6 / job.output());
  TokenCost cost{.upkeep = upkeep_of(job.fabric->cluster(), inventory_of(*job.fabric), operations)};
  cost.gpu_hours = static_cast<double>(cost.upkeep.gpus) * (time / hour);
  cost.energy = cost.upkeep.mean_power * time;
  if (cost.upkeep.usd_per_hour) {
    cost.usd = *cost.upkeep.usd_per_hour * (time / hour);
  }
  return cost;
}

}  // namespace fabricsim
