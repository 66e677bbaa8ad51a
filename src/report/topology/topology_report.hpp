#pragma once

#include "fabric/fabric.hpp"
#include "report/report.hpp"
#include "scenario/operations.hpp"

namespace fabricsim {

/// A matrix in the style of `nvidia-smi topo -m` for each kind of node, the rate of each kind of link, and the parts.
Report topology_report(const Fabric& fabric, const Operations& operations);

}  // namespace fabricsim
