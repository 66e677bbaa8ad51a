#pragma once

#include "graph/task_graph.hpp"
#include "workload/msccl/step_order.hpp"

namespace fabricsim::msccl {

/// The program as tasks, for a buffer of `size`: each message is a flow of its own, at the rate of one thread block,
/// and work inside a GPU is a delay. The program's GPU i is `ranks[i]`.
TaskGraph program_graph(const Program& program, const StepOrder& order, const Fabric& fabric, Group ranks, Bytes size);

}  // namespace fabricsim::msccl
