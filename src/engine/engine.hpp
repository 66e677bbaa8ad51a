#pragma once

#include "core/progress.hpp"
#include "graph/task_graph.hpp"
#include "graph/timeline.hpp"

namespace fabricsim {

/// Folded runs one copy of whatever is symmetric. Exact runs every rank, group and link, and gives the same times.
enum class Folding { folded, exact };

Timeline run_graph(const Fabric& fabric, const TaskGraph& graph, Folding folding = Folding::folded,
                   const Progress& progress = {});

}  // namespace fabricsim
