#pragma once

#include <deque>

#include "collective/lone_timer.hpp"
#include "study/collective/collective_study.hpp"

namespace fabricsim {

/// What hashed routes do to one group's collectives: their cost, and how it differs from one job's draw to the next.
class HashingDraws {
 public:
  /// The fabric and the ranks must outlive it.
  HashingDraws(const Fabric& fabric, Group ranks);

  /// Sets `without_collisions`, and widens the range unless a seed picks one draw. It leaves other networks' alone.
  void account_for(TimedCollective& result);

 private:
  struct Timer {
    Timer(const Fabric& fabric, Group ranks, Collisions collisions)
        : planner(fabric, collisions), lone(planner, ranks) {}

    TrafficPlanner planner;
    LoneTimer lone;
  };

  std::optional<Timer> even_;
  std::deque<Fabric> fabrics_;
  std::deque<Timer> draws_;  ///< a lucky one and an unlucky one, with four draws in five between them
};

}  // namespace fabricsim
