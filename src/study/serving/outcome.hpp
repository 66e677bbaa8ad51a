#pragma once

#include "study/serving/serving_result.hpp"
#include "workload/serving/deployment.hpp"

namespace fabricsim::server {

/// One run, and the cells that it stands for. Over several draws that is a fraction.
struct WeightedRun {
  CellRun run;
  double cells = 1;
  Count users = 0;
};

/// The distributions, the steps and the pools' figures, and the rates of a closed loop or of a load that ends.
ServingResult outcome_of(const Deployment& deployment, const std::vector<WeightedRun>& runs, bool is_steady);

}  // namespace fabricsim::server
