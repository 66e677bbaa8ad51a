#pragma once

#include <string>
#include <vector>

#include "core/workers.hpp"
#include "study/simulate.hpp"

namespace fabricsim {

/// One thing twice as good.
struct HardwareChange {
  const char* name;
  const char* label;
  void (*apply)(Cluster&);
};
std::vector<HardwareChange> hardware_changes();

/// The scenario with one thing twice as good, and all else as it was.
struct Improvement {
  std::string name;   ///< `math`, `memory_bandwidth`, `nvlink`, `pcie`, `network`, `latency`
  std::string label;  ///< "twice the math rate"
  Seconds step_time;
  double speedup = 1;
};

/// `step_time` is the scenario's own.
std::vector<Improvement> sensitivity(const Scenario& scenario, Seconds step_time, const Workers& workers);

}  // namespace fabricsim
