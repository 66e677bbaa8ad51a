#pragma once

#include <array>
#include <string>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"

namespace fabricsim {

class Fabric;

/// Switches that hold NICs, those just above them, and all others.
enum class SwitchLevel { leaf, spine, core };
constexpr auto names_of(SwitchLevel /*tag*/) { return std::array{"leaf", "spine", "core"}; }

/// The parts that a cluster's fabric is built from. A switch has `network.switch_ports` ports at the NICs' speed.
struct Inventory {
  Count nics = 0;
  std::array<Count, names_of(SwitchLevel{}).size()> switches_by_level{};
  Count nic_cables = 0;
  Count switch_cables = 0;
  Count nvswitch_chips = 0;

  Count& switches_of(SwitchLevel level) { return switches_by_level.at(static_cast<std::size_t>(level)); }
  Count switches_of(SwitchLevel level) const { return switches_by_level.at(static_cast<std::size_t>(level)); }
  /// Of the network; none for one node.
  Count switches() const;
  /// "32 leaf, 16 spine, 0 core"
  std::string switch_levels() const;
  Count cables() const { return nic_cables + switch_cables; }
};

Inventory inventory_of(const Fabric& fabric);

}  // namespace fabricsim
