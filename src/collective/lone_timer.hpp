#pragma once

#include <map>

#include "collective/traffic_planner.hpp"

namespace fabricsim {

/// Times any number of collectives on one group, each with the fabric to itself. It loads each pattern once.
class LoneTimer {
 public:
  LoneTimer(TrafficPlanner& planner, Group group) : planner_(planner), group_(group) {}

  const Bottleneck& bottleneck(Pattern pattern) {
    auto known = bottlenecks_.find(pattern);
    if (known == bottlenecks_.end()) {
      known = bottlenecks_.emplace(pattern, planner_.bottleneck(group_, pattern)).first;
    }
    return known->second;
  }

  Seconds time(const Traffic& traffic) {
    Seconds total;
    for (const Phase& phase : traffic.phases) {
      total += phase_time(phase, bottleneck(phase.pattern).rate);
    }
    return total;
  }

 private:
  TrafficPlanner& planner_;
  Group group_;
  std::map<Pattern, Bottleneck> bottlenecks_;
};

}  // namespace fabricsim
