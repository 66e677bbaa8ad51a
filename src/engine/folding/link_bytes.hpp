#pragma once

#include "engine/folding/group_traffic.hpp"
#include "graph/timeline.hpp"

namespace fabricsim {

Bytes bytes_in_pattern(const Traffic& traffic, Pattern pattern);

/// What the whole graph puts on each of the fabric's links.
std::vector<Bytes> link_bytes(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic);

/// The same, with one standing for all that have the same capacity and carry the same.
std::vector<LinkUse> link_uses(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic);

}  // namespace fabricsim
