#include "fabric/network/inventory.hpp"

#include <algorithm>
#include <tuple>

#include "core/format.hpp"
#include "fabric/fabric.hpp"

namespace fabricsim {
namespace {

Count nvswitch_chips(const Fabric& fabric) {
  const NvlinkNetwork& domains = fabric.nvlink_network();
  Count chips = 0;
  std::vector<Count> uplinks(fabric.node_count());  // at the first node of each domain
  for (int index = 0; index < fabric.node_count(); ++index) {
    const NodePlace& place = fabric.place(index);
    const NodeWiring& wiring = fabric.wiring(place.kind);
    if (!wiring.has_switch()) {
      continue;
    }
    const int ports = switch_of(wiring.node(), fabric.cluster().links)->ports;
    chips += wiring.node().switch_chips.value_or(ceil_div(Count{wiring.gpus()} * wiring.nvlinks(0, 0), ports));
    const std::optional<int> bundle = domains.bundle_above(index);
    if (bundle && (index == 0 || domains.bundle_above(index - 1) != bundle)) {
      Count& above = uplinks[place.domain];
      chips -= ceil_div(above, ports);
      above += domains.links()[*bundle].cables;
      chips += ceil_div(above, ports);
    }
  }
  return chips;
}

template <class Lot, class Counts>
Count count_in(const std::vector<Lot>& lots, Counts counts) {
  Count total = 0;
  for (const Lot& lot : lots) {
    total += counts(lot) ? lot.count : 0;
  }
  return total;
}

/// Returns the earlier lot of the same `kind` that has taken the parts in, if there is one.
template <class Lot, class Kind>
Lot* merge_lot(std::vector<Lot>& lots, const Lot& lot, Kind kind) {
  if (lot.count == 0) {
    return nullptr;
  }
  const auto like = std::ranges::find(lots, kind(lot), kind);
  if (like == lots.end()) {
    lots.push_back(lot);
    return nullptr;
  }
  like->count += lot.count;
  return &*like;
}

}  // namespace

void Inventory::add(const NicLot& lot) {
  merge_lot(nic_lots, lot, [](const NicLot& one) { return one.speed; });
}

void Inventory::add(const SwitchLot& lot) {
  const auto kind = [](const SwitchLot& one) { return std::tie(one.level, one.ports, one.port_speed); };
  if (SwitchLot* merged = merge_lot(switch_lots, lot, kind)) {
    merged->used_ports += lot.used_ports;
  }
}

void Inventory::add(const CableLot& lot) {
  merge_lot(cable_lots, lot, [](const CableLot& one) { return std::tie(one.speed, one.is_copper, one.between); });
}

Count Inventory::nics() const {
  return count_in(nic_lots, [](const NicLot& /*lot*/) { return true; });
}

Count Inventory::switches() const {
  return count_in(switch_lots, [](const SwitchLot& /*lot*/) { return true; });
}

Count Inventory::switches_of(SwitchLevel level) const {
  return count_in(switch_lots, [&](const SwitchLot& lot) { return lot.level == level; });
}

Count Inventory::cables() const {
  return count_in(cable_lots, [](const CableLot& /*lot*/) { return true; });
}

Count Inventory::switch_cables() const {
  return count_in(cable_lots, [](const CableLot& lot) { return lot.joins_switches; });
}

std::string Inventory::switch_levels() const {
  std::vector<std::string> counts;
  for (const SwitchLevel level : all_values<SwitchLevel>()) {
    counts.push_back(fmt::format("{} {}", with_commas(switches_of(level)), name_of(level)));
  }
  return join(counts, ", ");
}

Inventory inventory_of(const Fabric& fabric) {
  Inventory parts{.nvswitch_chips = nvswitch_chips(fabric)};
  if (fabric.has_network()) {
    for (const NodeGroup& group : node_groups(fabric.cluster())) {
      parts.add(NicLot{*group.node.nic_speed, Count{group.nodes} * *group.node.nics});
    }
    fabric.topology().add_parts(parts);
  }
  return parts;
}

}  // namespace fabricsim
