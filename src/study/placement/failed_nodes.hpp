#pragma once

#include <span>
#include <string>
#include <vector>

#include "fabric/fabric.hpp"
#include "workload/workload.hpp"

namespace fabricsim {

struct JobRanks {
  std::vector<Rank> ranks;
  std::string caution;  ///< names the nodes that were left out, if any were
};

/// A training job that states its size keeps off nodes with a failed GPU, where the others are enough for it.
/// Any other work gets all the ranks that it was given.
JobRanks ranks_for(const Fabric& fabric, std::span<const Rank> given, const Workload& workload);

}  // namespace fabricsim
