#include "fabric/cluster.hpp"

#include <algorithm>

#include "core/format.hpp"
#include "core/limits.hpp"
#include "fabric/network/topology.hpp"

namespace fabricsim {
namespace {

void check_whole_nodes(int gpus, const Node& node, const std::string& key) {
  if (gpus % node.gpus != 0) {
    throw InputError(key, fmt::format("{} GPUs are not a whole number of nodes of {}; use {}", gpus, node.gpus,
                                      round_up(gpus, node.gpus)));
  }
}

void fill_node(Node& node, const Cluster& cluster, const std::string& key) {
  node = with_defaults(std::move(node), cluster.links, key);
  if (cluster.gpus_per_node.value_or(1) > node.gpus) {
    throw InputError("cluster.gpus_per_node",
                     fmt::format("is {}, but a node has only {}", *cluster.gpus_per_node, counted(node.gpus, "GPU")));
  }
  const std::string domain_key = (cluster.nvlink_domain ? std::string("cluster") : key) + ".nvlink_domain";
  const int domain = cluster.nvlink_domain.value_or(node.nvlink_domain.value_or(node.gpus));
  check_whole_nodes(domain, node, domain_key);
  if (domain > node.gpus && node.interconnect != Interconnect::nvswitch) {
    throw InputError(domain_key, fmt::format("only NVSwitch carries NVLink beyond a node, and this node is {}; use {}",
                                             name_of(*node.interconnect), node.gpus));
  }
  node.nvlink_domain = domain;
  if (cluster.nvlink_leaf) {
    check_whole_nodes(*cluster.nvlink_leaf, node, "cluster.nvlink_leaf");
  }
}

void fill_nodes(Cluster& cluster) {
  if (cluster.node.has_value() == !cluster.groups.empty()) {
    throw InputError(cluster.node ? "cluster.groups" : "cluster.node",
                     cluster.node ? "stands in place of node and nodes; give one or the other"
                                  : "is missing; name a preset, as in `cluster: {node: dgx-h100, nodes: 4}`");
  }
  if (cluster.node) {
    fill_node(*cluster.node, cluster, "cluster.node");
    cluster.nvlink_domain = cluster.node->nvlink_domain;
  }
  Count nodes = cluster.node ? cluster.nodes : 0;
  Count gpus = cluster.node ? nodes * cluster.node->gpus : 0;
  for (std::size_t index = 0; index < cluster.groups.size(); ++index) {
    NodeGroup& group = cluster.groups[index];
    fill_node(group.node, cluster, fmt::format("cluster.groups.{}.node", index));
    nodes += group.nodes;
    gpus += Count{group.nodes} * group.node.gpus;
  }
  if (gpus > limits::gpus) {
    throw InputError(cluster.node ? "cluster.nodes" : "cluster.groups",
                     fmt::format("makes {} GPUs; the limit is {}", with_commas(gpus), with_commas(limits::gpus)));
  }
  if (cluster.nodes != 1 && cluster.nodes != nodes) {
    throw InputError("cluster.nodes",
                     "has no meaning beside groups; set the nodes of a group, as cluster.groups.0.nodes");
  }
  cluster.nodes = static_cast<int>(nodes);
}

void check_nvlink_levels(const Cluster& cluster) {
  const auto has_domain = [](const NodeGroup& group) { return *group.node.nvlink_domain > group.node.gpus; };
  if ((cluster.nvlink_leaf || cluster.nvlink_oversubscription) &&
      std::ranges::none_of(node_groups(cluster), has_domain)) {
    throw InputError(cluster.nvlink_leaf ? "cluster.nvlink_leaf" : "cluster.nvlink_oversubscription",
                     "applies only to NVLink between nodes; set cluster.nvlink_domain, or leave it out");
  }
}

}  // namespace

std::vector<NodeGroup> node_groups(const Cluster& cluster) {
  return cluster.node ? std::vector<NodeGroup>{{*cluster.node, cluster.nodes}} : cluster.groups;
}

int most_nics(const Cluster& cluster) {
  int nics = cluster.node ? *cluster.node->nics : 0;
  for (const NodeGroup& group : cluster.groups) {
    nics = std::max(nics, *group.node.nics);
  }
  return std::max(nics, 1);
}

void check_part_index(int index, Count count, std::string_view parts, const std::string& key) {
  if (index >= count) {
    throw InputError(
        key, fmt::format("is {}, but the cluster's {} number {}, counted from 0", index, parts, with_commas(count)));
  }
}

const NetworkKind& network_kind(const Cluster& cluster) {
  return catalog_entry(cluster.links.networks, cluster.network.kind, "cluster.network.kind");
}

double network_efficiency(const Cluster& cluster) {
  return cluster.network.efficiency.value_or(network_kind(cluster).efficiency);
}

std::optional<Bandwidth> socket_rate(const Cluster& cluster) {
  const std::optional<Bandwidth>& of_one = network_kind(cluster).thread_rate;
  return of_one ? std::optional(*of_one * cluster.network.threads) : std::nullopt;
}

Bandwidth fastest_nic(const Cluster& cluster) {
  Bandwidth fastest = cluster.node ? *cluster.node->nic_speed : Bandwidth{};
  for (const NodeGroup& group : cluster.groups) {
    fastest = std::max(fastest, *group.node.nic_speed);
  }
  return fastest;
}

const NetworkSwitchKind& network_switch(const Cluster& cluster) {
  return switch_for(network_kind(cluster), fastest_nic(cluster));
}

Cluster with_defaults(Cluster cluster) {
  fill_nodes(cluster);
  check_nvlink_levels(cluster);
  fill_network(cluster);
  return cluster;
}

}  // namespace fabricsim
