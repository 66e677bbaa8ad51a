#pragma once

#include <span>
#include <vector>

#include "graph/task_graph.hpp"

// The engine weighs a flow by how long it holds a link. That is more than its bytes where sends leave gaps, or where
// hashed flows wait for each other, so what crossed a link is counted apart.
namespace fabricsim {

/// What crosses each of a few links over the whole graph: payload, and its protocol's flags.
std::vector<Bytes> carried_bytes(const Fabric& fabric, const TaskGraph& graph, std::span<const LinkId> links);

/// The same for every link of the fabric.
std::vector<Bytes> carried_bytes(const Fabric& fabric, const TaskGraph& graph);

}  // namespace fabricsim
