#include "fabric/link_catalog.hpp"

#include <algorithm>

namespace fabricsim {

const PcieGeneration& pcie_generation(const LinkCatalog& links, int generation, std::string_view key) {
  return catalog_entry(links.pcie, fmt::format("gen{}", generation), key);
}

const NetworkSwitchKind& switch_for(const NetworkKind& kind, Bandwidth nic_speed) {
  if (kind.switches.empty()) {
    throw InputError("cluster.network.kind", "this kind of network has no switches; add one under cluster.links");
  }
  const auto misfit = [nic_speed](const auto& entry) {
    const Bandwidth speed = entry.second.speed;
    return speed >= nic_speed ? std::pair(0, speed.value()) : std::pair(1, -speed.value());
  };
  return std::ranges::min_element(kind.switches, {}, misfit)->second;
}

}  // namespace fabricsim
