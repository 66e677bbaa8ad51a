#pragma once

#include <optional>

#include "collective/load_writer.hpp"

// No switch joins one plane to another, so traffic changes plane inside a node: it crosses to a GPU whose NIC is there.
namespace fabricsim {

/// A NIC that the group may use, and a GPU that reaches it. Both count within their node.
struct Gate {
  int gpu = 0;
  int nic = 0;
};

/// The gate of this NIC, at `gpu` if that has it. None if the NIC is out of use.
std::optional<Gate> gate_of(const Placement& placement, Nic nic, int gpu = 0);

/// Whether the NICs of the group's ranks stand on several planes.
bool spans_planes(const Placement& placement);

/// The part of an all-to-all between islands whose GPUs are on unlike rails. It keeps to the rails that all can use.
void all_to_all_on_common_rails(LoadWriter& writer, double weight, double network_weight);

}  // namespace fabricsim
