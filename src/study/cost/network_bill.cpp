#include "study/cost/network_bill.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fabricsim {
namespace {

PartCost scaled_cost(const PartCost& cost, double factor) { return {cost.usd * factor, cost.power * factor}; }

/// Interpolated between the listed speeds, and in proportion to the speed beyond them.
PartCost listed_cost(const PartList& list, PartCost PartsAtSpeed::*part, Bandwidth speed) {
  std::map<Bandwidth, PartCost> costs{{Bandwidth{}, {}}};
  for (const auto& [name, parts] : list.speeds) {
    costs[parts.speed] = parts.*part;
  }
  if (costs.size() == 1) {
    throw InputError("prices.parts.speeds",
                     "is empty; list the parts of at least one speed, or leave prices.parts out");
  }
  const auto above = costs.lower_bound(speed);
  const auto& [slower, cheaper] = *std::prev(above);
  if (above == costs.end()) {
    return scaled_cost(cheaper, speed / slower);
  }
  const double share = (speed - slower) / (above->first - slower);
  return {std::lerp(cheaper.usd, above->second.usd, share),
          Watts(std::lerp(cheaper.power.value(), above->second.power.value(), share))};
}

}  // namespace

NetworkBill network_bill(const Inventory& inventory, const Operations& operations) {
  const Prices& prices = operations.prices;
  NetworkBill bill;
  const auto add = [&](BillLine line, std::optional<double> usd, std::optional<Watts> power) {
    line.each = {usd.value_or(line.each.usd), power.value_or(line.each.power)};
    bill.usd += line.usd();
    bill.power += line.power();
    bill.lines.push_back(std::move(line));
  };
  for (const NicLot& lot : inventory.nic_lots) {
    add({PartKind::nic, "node", lot.speed, lot.count, 0, 0, listed_cost(prices.parts, &PartsAtSpeed::nic, lot.speed)},
        prices.nic, std::nullopt);
  }
  for (const SwitchLot& lot : inventory.switch_lots) {
    const Count empty = std::max<Count>(lot.count * lot.ports - std::llround(lot.used_ports), 0);
    const PartCost port = listed_cost(prices.parts, &PartsAtSpeed::switch_port, lot.port_speed);
    add({PartKind::network_switch, std::string(name_of(lot.level)), lot.port_speed, lot.count, lot.ports, empty,
         scaled_cost(port, static_cast<double>(lot.ports))},
        prices.network_switch, operations.power.network_switch);
  }
  // A switch's stated power includes its cables.
  const std::optional<Watts> cable_power = operations.power.network_switch ? std::optional(Watts{}) : std::nullopt;
  for (const CableLot& lot : inventory.cable_lots) {
    const PartCost each = lot.is_copper
                              ? listed_cost(prices.parts, &PartsAtSpeed::copper, lot.speed)
                              : scaled_cost(listed_cost(prices.parts, &PartsAtSpeed::transceiver, lot.speed), 2);
    add({lot.is_copper ? PartKind::copper : PartKind::optics, lot.between, lot.speed, lot.count, 0, 0, each},
        prices.cable, cable_power);
  }
  return bill;
}

}  // namespace fabricsim
