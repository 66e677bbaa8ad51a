#pragma once

#include <map>
#include <tuple>

#include "collective/traffic_planner.hpp"
#include "workload/hardware.hpp"
#include "workload/training/setup.hpp"

namespace fabricsim::trainer {

/// What collectives take with the fabric to themselves, each worked out once. For one job's GPUs, in any order.
class LoneTimes {
 public:
  explicit LoneTimes(const Fabric& fabric) : planner_(fabric, Collisions::ignored) {}

  /// Of the group that starts at the place `first`. A stride may be negative.
  Seconds time(const Hardware& hardware, int first, Grouping grouping, const Collective& collective);

 private:
  TrafficPlanner planner_;
  std::map<std::tuple<int, int, int, int, Collective>, Seconds> times_;
};

}  // namespace fabricsim::trainer
