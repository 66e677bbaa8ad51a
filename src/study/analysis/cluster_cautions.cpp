#include "study/analysis/cluster_cautions.hpp"

#include <algorithm>

namespace fabricsim {

std::vector<std::string> cluster_cautions(const Fabric& fabric) {
  const Cluster& cluster = fabric.cluster();
  std::vector<std::string> cautions = fabric.topology().cautions();
  const auto has_nvlink = [](const NodeGroup& group) { return group.node.interconnect < Interconnect::pcie_switch; };
  if (cluster.nvlink_cap && std::ranges::none_of(node_groups(cluster), has_nvlink)) {
    cautions.emplace_back("These nodes have no NVLink, so cluster.nvlink_cap has no effect.");
  }
  return cautions;
}

}  // namespace fabricsim
