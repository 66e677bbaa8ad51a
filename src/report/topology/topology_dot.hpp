#pragma once

#include <string>

#include "fabric/fabric.hpp"

namespace fabricsim {

/// A drawing for Graphviz: the first node of each kind in full, and the switches above it. What repeats is one box.
std::string topology_dot(const Fabric& fabric);

}  // namespace fabricsim
