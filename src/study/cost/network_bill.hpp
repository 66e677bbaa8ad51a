#pragma once

#include <string>
#include <vector>

#include "fabric/network/inventory.hpp"
#include "scenario/operations.hpp"

namespace fabricsim {

enum class PartKind { nic, network_switch, copper, optics };
constexpr auto names_of(PartKind /*tag*/) { return std::array{"NIC", "switch", "copper", "optics"}; }

/// Like parts. One of `optics` is a fibre with a transceiver at each end.
struct BillLine {
  PartKind kind = PartKind::nic;
  std::string level;  ///< "spine", "leaf to spine"
  Bandwidth speed;
  Count count = 0;
  Count ports = 0;        ///< of each switch
  Count empty_ports = 0;  ///< of all of them
  PartCost each;

  double usd() const { return each.usd * static_cast<double>(count); }
  Watts power() const { return each.power * static_cast<double>(count); }
};

/// The network's parts, with what they cost and draw.
struct NetworkBill {
  std::vector<BillLine> lines;
  double usd = 0;
  Watts power;
};

/// Each part costs what `prices` and `power` say of its kind, or else what `prices.parts` says at its speed.
NetworkBill network_bill(const Inventory& inventory, const Operations& operations);

}  // namespace fabricsim
