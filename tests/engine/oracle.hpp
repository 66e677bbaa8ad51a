#pragma once

#include <vector>

#include "engine/folding/group_traffic.hpp"

namespace fabricsim {

/// The earliest and the latest end of each task, by a naive engine. It is given where the traffic goes, and shares no
/// code with the real one's folding, event loop or sharing: it runs every rank, and works out every rate anew at every
/// step.
std::vector<double> oracle_task_ends(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic);

}  // namespace fabricsim
