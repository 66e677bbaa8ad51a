#include "fabric/network/sites.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "fabric/cluster.hpp"

namespace fabricsim {

std::vector<int> site_bounds(const Cluster& cluster) {
  if (cluster.site_count() == 1) {
    return {0, cluster.nodes};
  }
  std::vector<int> domains;
  int end = 0;
  for (const NodeGroup& group : node_groups(cluster)) {
    for (int node = 0; node < group.nodes; node += *group.node.nvlink_domain / group.node.gpus) {
      domains.push_back(end + node);
    }
    end += group.nodes;
  }
  const Count sites = cluster.site_count();
  if (std::ssize(domains) < sites) {
    throw InputError("cluster.sites.count",
                     fmt::format("is {}, but the cluster has only {}; add nodes, or use fewer sites", sites,
                                 counted(std::ssize(domains), std::ssize(domains) == end ? "node" : "NVLink domain")));
  }
  std::vector<int> bounds;
  for (Count site = 0; site < sites; ++site) {
    bounds.push_back(domains[ceil_div(site * std::ssize(domains), sites)]);
  }
  bounds.push_back(end);
  return bounds;
}

Cluster site_alone(Cluster cluster, int first, int end) {
  cluster.sites.reset();
  cluster.nodes = end - first;
  int start = 0;
  for (NodeGroup& group : cluster.groups) {
    const int nodes = group.nodes;
    group.nodes = std::min(start + nodes, end) - std::max(start, first);
    start += nodes;
  }
  std::erase_if(cluster.groups, [](const NodeGroup& group) { return group.nodes <= 0; });
  return cluster;
}

}  // namespace fabricsim
