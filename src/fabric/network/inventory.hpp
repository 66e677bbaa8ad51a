#pragma once

#include <string>
#include <vector>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"

namespace fabricsim {

class Fabric;

/// Switches that hold NICs, those just above them, and all others.
enum class SwitchLevel { leaf, spine, core };
constexpr auto names_of(SwitchLevel /*tag*/) { return std::array{"leaf", "spine", "core"}; }

struct NicLot {
  Bandwidth speed;
  Count count = 0;
};

struct SwitchLot {
  SwitchLevel level = SwitchLevel::leaf;
  Count ports = 0;  ///< of each
  Bandwidth port_speed;
  Count count = 0;
  double used_ports = 0;  ///< of all; a slower cable takes part of a port
};

struct CableLot {
  std::string between;  ///< "leaf to spine"
  Bandwidth speed;
  bool is_copper = false;  ///< or else fibre, with a transceiver at each end
  bool joins_switches = true;
  Count count = 0;
};

/// The parts that a cluster's fabric is built from.
struct Inventory {
  std::vector<NicLot> nic_lots;
  std::vector<SwitchLot> switch_lots;
  std::vector<CableLot> cable_lots;
  Count nvswitch_chips = 0;
  std::vector<std::string> notes;  ///< for a buyer

  /// Like lots are merged, and empty ones left out.
  void add(const NicLot& lot);
  void add(const SwitchLot& lot);
  void add(const CableLot& lot);

  /// These are of the network, so one node has none.
  Count nics() const;
  Count switches() const;
  Count switches_of(SwitchLevel level) const;
  /// "32 leaf, 16 spine, 0 core"
  std::string switch_levels() const;
  Count cables() const;
  Count switch_cables() const;
};

Inventory inventory_of(const Fabric& fabric);

}  // namespace fabricsim
