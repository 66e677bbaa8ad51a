#pragma once

#include "fabric/fabric.hpp"

namespace fabricsim {

/// The line rate at which one half of the GPUs in use can send to the other, with degraded parts at their speed.
/// Several nodes or NVLink domains are cut between two of them, nearest to the middle; one node is cut at its
/// narrowest.
Bandwidth bisection_of(const Fabric& fabric);

}  // namespace fabricsim
