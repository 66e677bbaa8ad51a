#pragma once

#include <string>
#include <vector>

#include "workload/training/setup.hpp"

namespace fabricsim::trainer {

/// Sentences on what the job wastes, what its framework cannot run, and what no measurement has checked.
std::vector<std::string> cautions_of(const Setup& setup);

}  // namespace fabricsim::trainer
