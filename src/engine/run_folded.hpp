#pragma once

#include <string>

#include "engine/folding/symmetry.hpp"
#include "graph/timeline.hpp"

namespace fabricsim {

/// Runs one member of each colour. Throws a LimitError, which names the cause, past `limits::task_runs`.
Timeline run_folded(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic, Symmetry& symmetry,
                    const Progress& progress);

/// The first half of that error.
std::string too_many_runs(const TaskGraph& graph, Count spans);

}  // namespace fabricsim
