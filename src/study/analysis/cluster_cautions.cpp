#include "study/analysis/cluster_cautions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fabricsim {

std::vector<std::string> cluster_cautions(const Fabric& fabric) {
  const Cluster& cluster = fabric.cluster();
  const SwitchNetwork& network = fabric.network();
  std::vector<std::string> cautions;
  if (cluster.network.oversubscription > 1 && network.block_of(fabric.node_count() - 1) == 0) {
    const bool can_change_rail = network.rails() > 1 && fabric.node_count() > 1;
    cautions.push_back(fmt::format(
        "All nodes share their leaf switches, so cluster.network.oversubscription {}; cluster.network.nodes_per_leaf "
        "spreads them.",
        can_change_rail ? "slows only traffic that changes rail" : "has no effect"));
  }
  if (cluster.network.spine_oversubscription > 1 && network.pods().empty()) {
    cautions.emplace_back(
        "All nodes are in one pod, so cluster.network.spine_oversubscription has no effect; "
        "cluster.network.nodes_per_pod spreads them.");
  }
  const auto has_nvlink = [](const NodeGroup& group) { return group.node.interconnect < Interconnect::pcie_switch; };
  if (cluster.nvlink_cap && std::ranges::none_of(node_groups(cluster), has_nvlink)) {
    cautions.emplace_back("These nodes have no NVLink, so cluster.nvlink_cap has no effect.");
  }
  return cautions;
}

}  // namespace fabricsim
