#include "study/export/rewiring.hpp"

#include <algorithm>

#include "study/export/caps.hpp"

namespace fabricsim {
namespace {

void forget_nvlinks(Node& node, Cluster& cluster) {
  node.interconnect.reset();
  node.nvlink_matrix.clear();
  node.sharp.reset();
  node.host_nvlinks = 0;
  node.nvlink_domain.reset();
  cluster.nvlink_domain.reset();
  cluster.nvlink_leaf.reset();
  cluster.nvlink_oversubscription.reset();
}

std::optional<Cluster> one_gpu_a_host(Cluster cluster) {
  if (!cluster.node || !cluster.degraded.empty() || cluster.placement.kind != JobPlacement::Kind::packed) {
    return std::nullopt;
  }
  Node& node = *cluster.node;
  const Node filled = with_defaults(node, cluster.links, "cluster.node");
  const int gpus = cluster.gpus_per_node.value_or(node.gpus);
  if (node.gpus == 1 || *filled.nics < node.gpus) {
    return std::nullopt;
  }
  node.nics = *filled.nics / node.gpus;
  node.nic_speed = filled.nic_speed;
  node.nics_on_gpu = filled.nics_on_gpu;
  node.pcie = {.generation = node.pcie.generation, .gpus_per_switch = 1};
  if (node.host_memory_size) {
    *node.host_memory_size /= node.gpus;
  }
  node.gpus = 1;
  cluster.gpus_per_node.reset();
  cluster.nodes *= gpus;
  // A leaf of one rail holds one NIC of each node, and so as many hosts as it held nodes.
  Network& network = cluster.network;
  const bool has_rails =
      network.topology == NetworkTopology::rail_optimized || network.topology == NetworkTopology::rail_only;
  if (network.nodes_per_leaf && !has_rails) {
    *network.nodes_per_leaf *= gpus;
  }
  if (network.nodes_per_pod) {
    *network.nodes_per_pod *= gpus;
  }
  return cluster;
}

}  // namespace

Cluster without_nvlink(Cluster cluster) {
  for (Node* node : nodes_of(cluster)) {
    const Node filled = with_defaults(*node, cluster.links, "cluster.node");
    if (filled.interconnect < Interconnect::pcie_switch) {
      forget_nvlinks(*node, cluster);
      node->interconnect = Interconnect::pcie_switch;
      node->nics = filled.nics;
      node->nic_speed = filled.nic_speed;
      node->nics_on_gpu = filled.nics_on_gpu;
    }
    node->gpu.nvlink = {};
  }
  cluster.nvlink_cap.reset();
  return cluster;
}

bool has_weak_nvlink(const Cluster& cluster) {
  constexpr double clear_lead = 2;  // over both directions of PCIe
  return std::ranges::all_of(node_groups(cluster), [&](const NodeGroup& group) {
    const Gpu& gpu = group.node.gpu;
    return std::min(gpu.nvlink.total, cluster.nvlink_cap.value_or(gpu.nvlink.total)) <
           clear_lead * 2 * pcie_bandwidth(gpu);
  });
}

std::vector<std::pair<PeerWay, Cluster>> other_wirings(const Cluster& cluster) {
  std::vector<std::pair<PeerWay, Cluster>> ways;
  const Cluster on_pcie = without_nvlink(cluster);
  if (std::ranges::any_of(node_groups(cluster),
                          [](const NodeGroup& group) { return group.node.gpu.nvlink.links > 0; })) {
    ways.emplace_back(PeerWay::pcie, on_pcie);
  }
  if (std::optional<Cluster> apart = one_gpu_a_host(on_pcie)) {
    ways.emplace_back(PeerWay::network, std::move(*apart));
  }
  return ways;
}

Cluster with_gpu(Cluster cluster, const Gpu& gpu) {
  for (Node* node : nodes_of(cluster)) {
    const bool had_nvlink = node->gpu.nvlink.links > 0;
    if (gpu.nvlink.kind != node->gpu.nvlink.kind) {
      node->sharp.reset();
    }
    const auto kind = cluster.links.nvlink.find(gpu.nvlink.kind);
    const bool has_no_switch = kind == cluster.links.nvlink.end() || kind->second.switch_kind.empty();
    if (gpu.nvlink.links == 0 && had_nvlink) {
      forget_nvlinks(*node, cluster);
      node->interconnect = Interconnect::pcie_switch;
    } else if (has_no_switch && node->interconnect == Interconnect::nvswitch) {
      forget_nvlinks(*node, cluster);
    }
    if (gpu.network_ports > Bandwidth()) {
      node->nics.reset();
      node->nic_speed.reset();
      node->pcie.nics.clear();
    }
    node->gpu = gpu;
  }
  return cluster;
}

}  // namespace fabricsim
