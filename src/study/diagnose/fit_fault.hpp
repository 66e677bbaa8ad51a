#pragma once

#include "study/diagnose/causes.hpp"

namespace fabricsim {

/// A fault, and the step that it gives.
struct TriedFault {
  Fault fault;
  JobResult job;
  double slowdown = 1;  ///< of the part, for a cause of any size
  Seconds longest;      ///< of the steps of all the faults that were tried
};

/// How far a step may lie from the measured one and still be called the same.
inline constexpr double fit_tolerance = 0.005;

using FaultRunner = std::function<JobResult(const KeyChanges&)>;

/// The cause's form or size whose step is nearest to the measured one, which is longer than the healthy one.
TriedFault fit_fault(const Cause& cause, Seconds healthy, Seconds measured, const FaultRunner& run);

}  // namespace fabricsim
