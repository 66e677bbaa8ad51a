#pragma once

#include "core/progress.hpp"
#include "engine/folding/folded_graph.hpp"

namespace fabricsim {

/// Runs every task on every lane. Between two events all rates are constant, so time jumps from one to the next.
Timeline run_events(const Fabric& fabric, const TaskGraph& graph, FoldedGraph folded, const Progress& progress);

}  // namespace fabricsim
