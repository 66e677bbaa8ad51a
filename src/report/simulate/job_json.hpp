#pragma once

#include "report/report.hpp"
#include "study/simulate.hpp"

namespace fabricsim {

/// The keys of `simulate`, which each row of a study repeats.
Json job_json(const JobResult& job);

}  // namespace fabricsim
