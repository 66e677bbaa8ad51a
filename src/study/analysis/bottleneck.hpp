#pragma once

#include <string>

#include "study/simulate.hpp"

namespace fabricsim {

/// What limits the job, and what its user could change. Needs the result's breakdown and collectives.
std::string bottleneck_sentence(const Fabric& fabric, const JobResult& job);

}  // namespace fabricsim
