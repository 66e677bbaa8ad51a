#include "fabric/network/inventory.hpp"

#include <numeric>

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

}  // namespace

Count Inventory::switches() const { return std::reduce(switches_by_level.begin(), switches_by_level.end()); }

std::string Inventory::switch_levels() const {
  std::vector<std::string> counts;
  for (const SwitchLevel level : all_values<SwitchLevel>()) {
    counts.push_back(fmt::format("{} {}", with_commas(switches_of(level)), name_of(level)));
  }
  return join(counts, ", ");
}

Inventory inventory_of(const Fabric& fabric) {
  Inventory parts{.nics = fabric.nic_count(), .nvswitch_chips = nvswitch_chips(fabric)};
  if (fabric.has_network()) {
    parts.nic_cables = parts.nics;
    fabric.topology().add_parts(parts);
  }
  return parts;
}

}  // namespace fabricsim
