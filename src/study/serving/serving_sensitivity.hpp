#pragma once

#include "study/analysis/sensitivity.hpp"
#include "study/serving/served_job.hpp"

namespace fabricsim {

/// The same layout under the same load, with one thing twice as good.
struct ServingImprovement {
  HardwareChange change;
  ServingResult result;
  double speedup = 1;  ///< of a whole request, and so of a closed loop's output
};

/// `own` is the scenario's own result.
std::vector<ServingImprovement> sensitivity(const Scenario& scenario, const ServingResult& own, const Workers& workers);

}  // namespace fabricsim
