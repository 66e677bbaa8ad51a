#pragma once

#include <string>
#include <vector>

#include "graph/task_graph.hpp"
#include "workload/trace/trace.hpp"

namespace fabricsim {

/// Adds the trace's tasks on the first of `ranks`, and returns cautions about what could not be simulated.
/// Compute keeps its recorded time, and communication is simulated on the fabric.
std::vector<std::string> add_trace(TaskGraph& graph, const Fabric& fabric, std::span<const Rank> ranks,
                                   const Trace& trace);

}  // namespace fabricsim
