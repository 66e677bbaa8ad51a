#pragma once

#include <string>
#include <vector>

#include "study/simulate.hpp"

namespace fabricsim {

/// One slow or failed part.
struct Culprit {
  std::string kind;  ///< its key in `cluster.degraded`
  int index = 0;
  double speed = 1;
};

/// Every part of the cluster that is slow or has failed.
std::vector<Culprit> degraded_parts_of(const Fabric& fabric);

/// The few of them on which the job's critical path loses most, the worst first.
std::vector<Culprit> worst_culprits(const Fabric& fabric, const Simulation& simulation, const JobResult& job,
                                    const std::vector<Culprit>& parts);

/// As an item of `cluster.degraded`.
DegradedPart degraded_part(const Culprit& culprit);

}  // namespace fabricsim
