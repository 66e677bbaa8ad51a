#pragma once

#include "study/cost/run_cost.hpp"
#include "study/serving/served_job.hpp"

namespace fabricsim {

/// What a million output tokens take, their prompts included, of a whole cluster that serves them without a pause.
struct TokenCost {
  Upkeep upkeep;
  double gpu_hours = 0;
  Joules energy;
  std::optional<double> usd;
};

TokenCost token_cost(const ServedJob& job, const Operations& operations);

}  // namespace fabricsim
