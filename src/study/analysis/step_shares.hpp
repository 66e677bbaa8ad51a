#pragma once

#include "study/simulate.hpp"

namespace fabricsim {

/// The share of a training step that goes to links and hosts.
double waiting_share(const JobResult& job);

/// The breakdown's forward, backward, recomputation and optimizer, split by kind of kernel instead.
KernelTimes compute_by_kind(const JobResult& job);

}  // namespace fabricsim
