#pragma once

#include <compare>
#include <optional>
#include <string>

#include "core/enum_names.hpp"

namespace fabricsim {

enum class DeviceKind { cpu, other_cpus, memory, pcie_switch, gpu, nic, host_buffer, nvswitch };
constexpr auto names_of(DeviceKind /*tag*/) {
  return std::array{"CPU", "other CPUs", "memory", "PCIe switch", "GPU", "NIC", "host buffer", "NVSwitch"};
}

/// What stands at one end of a link inside a node.
struct NodeDevice {
  DeviceKind kind = DeviceKind::gpu;
  std::optional<int> index;  ///< among those of its kind; none where the node has one

  /// "GPU 3"
  std::string name() const { return std::string(name_of(kind)) + (index ? " " + std::to_string(*index) : ""); }
  auto operator<=>(const NodeDevice&) const = default;
};

}  // namespace fabricsim
