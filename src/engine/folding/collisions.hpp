#pragma once

#include "collective/traffic_planner.hpp"
#include "engine/folding/group_traffic.hpp"

namespace fabricsim {

/// Sets each shape's `crowding` on a hashed network, from the flows of all the groups that are taken to run at once:
/// those that send in one pattern for one part of the step, such as every stage's data-parallel rings. Collectives
/// that run only once count together if as many collectives come before each.
void find_collisions(const Fabric& fabric, const TaskGraph& graph, TrafficPlanner& planner, GroupTraffic& placed);

}  // namespace fabricsim
