#include "study/search/resizable_cluster.hpp"

#include <algorithm>
#include <set>

#include "study/search/layout_space.hpp"

namespace fabricsim {
namespace {

Cluster resizable(Cluster cluster) {
  if (!cluster.groups.empty()) {
    throw InputError("cluster.groups", "a cluster is sized from one kind of node; give cluster.node in its place");
  }
  if (cluster.placement.kind == JobPlacement::Kind::listed) {
    throw InputError("placement", "lists nodes, whose number is what is sought; use packed or scattered");
  }
  cluster.degraded.clear();
  return cluster;
}

std::vector<int> failed_nodes_of(const Cluster& cluster, int node_gpus) {
  std::set<int> nodes;
  for (const DegradedPart& part : cluster.degraded) {
    if (part.fails_gpus()) {
      for (const IndexList named = part.gpu.value_or(part.node.value_or(IndexList()));
           const int index : named.indices) {
        nodes.insert(part.gpu ? index / node_gpus : index);
      }
    }
  }
  return {nodes.begin(), nodes.end()};
}

}  // namespace

ResizableCluster::ResizableCluster(const Cluster& cluster)
    : cluster_(resizable(cluster)),
      node_gpus_(usable_gpus(cluster_) / cluster_.nodes),
      failed_nodes_(failed_nodes_of(cluster, node_gpus_)) {
  const Node node = with_defaults(cluster_).node.value();
  least_nodes_ = (cluster_.site_count() - 1) * node.nvlink_domain.value() / node.gpus + 1;
}

int ResizableCluster::nodes_for(Count gpus) const {
  auto nodes = static_cast<int>(ceil_div(gpus, node_gpus_));
  for (const int failed : failed_nodes_) {
    nodes += failed < nodes ? 1 : 0;
  }
  return nodes;
}

Cluster ResizableCluster::of(int nodes) const {
  Cluster cluster = cluster_;
  cluster.nodes = nodes;
  if (const auto end = std::ranges::lower_bound(failed_nodes_, nodes); end != failed_nodes_.begin()) {
    cluster.degraded = {{.node = IndexList{{failed_nodes_.begin(), end}}, .speed = 0}};
  }
  return cluster;
}

}  // namespace fabricsim
