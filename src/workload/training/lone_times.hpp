#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "collective/traffic_planner.hpp"
#include "workload/hardware.hpp"
#include "workload/training/setup.hpp"

namespace fabricsim::trainer {

/// What collectives take with the fabric to themselves, each worked out once. For one job's GPUs, in any order.
class LoneTimes {
 public:
  /// `in_lockstep`, the like groups of a stage have the fabric together, as they do where nothing sets them apart.
  LoneTimes(const Fabric& fabric, bool in_lockstep)
      : planner_(fabric, Collisions::ignored), in_lockstep_(in_lockstep) {}

  struct Cost {
    Seconds time;
    int sms = 0;
  };
  struct KnownGroup {
    int first = 0;
    Grouping grouping;
    std::map<Collective, Cost> costs;
    std::map<Pattern, Bandwidth> shared_rates;
  };

  /// That starts at the place `first`. A stride that leads to another stage may be negative. It stays where it is.
  KnownGroup& group(const Setup& setup, int first, Grouping grouping);
  Cost cost(const Setup& setup, KnownGroup& known, const Collective& collective);

 private:
  /// The arrangement, the stage's size in lockstep, and the first place, stride and size of the group.
  using GroupName = std::tuple<int, int, int, int, int>;

  Bandwidth shared_rate(const Setup& setup, int first, Grouping grouping, Pattern pattern);

  TrafficPlanner planner_;
  bool in_lockstep_;
  std::map<GroupName, KnownGroup> groups_;
  std::vector<double> weights_;  ///< by link; all 0 between calls
};

}  // namespace fabricsim::trainer
