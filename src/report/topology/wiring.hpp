#pragma once

#include <vector>

#include "fabric/fabric.hpp"
#include "report/chart.hpp"

namespace fabricsim::chart {

/// Two boxes, and all the links that the line between them stands for.
struct Wire {
  std::size_t from = 0;
  std::size_t to = 0;
  std::vector<LinkId> links;
  bool is_level = false;
};

/// A diagram of hardware, before its links are given colours.
struct Wiring {
  std::vector<Box> boxes;
  std::vector<Wire> wires;
};

/// From top to bottom: CPUs, PCIe switches, NICs, GPUs and NVSwitches.
Wiring node_wiring(const Fabric& fabric, int node);

/// The fabric's own drawing of its switches, nodes and NVLink domains. In a large cluster a box stands for a range.
Wiring network_wiring(const Fabric& fabric);

}  // namespace fabricsim::chart
