#pragma once

#include <string>

#include "study/simulate.hpp"

namespace fabricsim {

/// What would shrink a part of this job's step, in a clause that names only what the job has not done already.
/// Empty where there is nothing to say.
std::string remedy_for(const JobResult& job, Part part);

}  // namespace fabricsim
