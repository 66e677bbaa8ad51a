#pragma once

#include <map>
#include <tuple>

#include "collective/traffic_planner.hpp"
#include "workload/hardware.hpp"
#include "workload/training/setup.hpp"

namespace fabricsim::trainer {

/// What collectives take with the fabric to themselves, each worked out once.
class LoneTimes {
 public:
  explicit LoneTimes(const Hardware& hardware)
      : hardware_(hardware), planner_(hardware.fabric(), Collisions::ignored) {}

  /// Of the group that starts at the place `first`. A stride may be negative.
  Seconds time(int first, Grouping grouping, const Collective& collective);

 private:
  const Hardware& hardware_;
  TrafficPlanner planner_;
  std::map<std::tuple<int, int, int, Collective>, Seconds> times_;
};

}  // namespace fabricsim::trainer
