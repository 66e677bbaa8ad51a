#pragma once

#include "workload/serving/scheduler/cell.hpp"

namespace fabricsim::server {

struct NaiveRun {
  std::vector<Served> requests;
  Bytes peak_cache;
};

/// One replica that prefills and decodes, with no front end. It takes every step, and in each visits every request.
NaiveRun run_naively(const Policy& policy, StepClock& clock, const CellLoad& load);

}  // namespace fabricsim::server
