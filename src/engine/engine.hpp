#pragma once

#include "core/progress.hpp"
#include "graph/task_graph.hpp"
#include "graph/timeline.hpp"

namespace fabricsim {

/// How much of a graph is run. All but `exact` run one copy of whatever is symmetric, which changes no time.
enum class Folding {
  folded,     ///< where that is slow, a sample of the replicas; the timeline then says so, and brackets the answer
  exact,      ///< every rank, group and link
  unsampled,  ///< every replica, however slow that is
  sampled,    ///< a sample wherever there can be one, however quick all would be
  quick,      ///< for a search: as `folded`, but sooner with a sample, and with a smaller one
  fast_side   ///< for a search: as `quick`, but a sample is only the likely slowest replica, which gives a lower bound
};

Timeline run_graph(const Fabric& fabric, const TaskGraph& graph, Folding folding = Folding::folded,
                   const Progress& progress = {});

}  // namespace fabricsim
