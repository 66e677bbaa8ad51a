#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/argument.hpp"
#include "core/format.hpp"
#include "input/cluster/import_draft.hpp"

namespace fabricsim {
namespace {

/// The size that most nodes live in. The network here is regular, so an uneven one is noted.
int usual_group_size(ImportDraft& draft, const std::vector<int>& sizes, std::string_view key, std::string_view groups) {
  std::map<int, Count> nodes_in;
  for (const int size : sizes) {
    nodes_in[size] += size;
  }
  const int usual = std::ranges::max_element(nodes_in, {}, [](const auto& entry) {
                      return std::pair(entry.second, entry.first);
                    })->first;
  const bool only_last_is_short =
      sizes.back() <= usual && std::count(sizes.begin(), sizes.end() - 1, usual) == std::ssize(sizes) - 1;
  if (!only_last_is_short) {
    draft.assume(key, fmt::format("All {} hold {}, the usual number; in the file they hold from {} to {}.", groups,
                                  counted(usual, "node"), nodes_in.begin()->first, nodes_in.rbegin()->first));
  }
  return usual;
}

void add_slurm_blocks(ImportDraft& draft, const SlurmTopology& topology, const Node& node) {
  const bool nvlink_leaves_node =
      node.interconnect == Interconnect::nvswitch && (node.nvlink_domain > node.gpus || node.gpu.c2c > Bandwidth{});
  const std::string_view key = nvlink_leaves_node ? "cluster.nvlink_domain" : "cluster.network.nodes_per_leaf";
  const int nodes = usual_group_size(draft, topology.leaf_nodes, key, "blocks");
  draft.set(key, Count{nodes} * (nvlink_leaves_node ? node.gpus : 1));
  if (nvlink_leaves_node) {
    draft.assume(key, "A block is an NVLink domain.");
  } else {
    draft.assume("cluster.nvlink_domain", fmt::format("A block is a leaf, since this node's NVLinks end inside it. If "
                                                      "it is an NVLink domain, set cluster.nvlink_domain={}.",
                                                      Count{nodes} * node.gpus));
  }
  draft.assume("cluster.network.topology", "cluster.network.topology is rail-optimized: the file shows no switch.");
}

void add_slurm_tree(ImportDraft& draft, const SlurmTopology& topology) {
  draft.set("cluster.network.topology", topology.has_rails ? "rail-optimized" : "fat-tree");
  if (!topology.has_rails) {
    draft.assume("cluster.network.topology",
                 "All NICs of a node go to its one leaf. If a switch in the file stands for one leaf on each rail, set "
                 "cluster.network.topology=rail-optimized.");
  }
  const int leaf = usual_group_size(draft, topology.leaf_nodes, "cluster.network.nodes_per_leaf", "leaves");
  draft.set("cluster.network.nodes_per_leaf", leaf);
  if (!topology.pod_nodes.empty() && !draft.user_sets("cluster.network.nodes_per_leaf")) {
    const int pod = usual_group_size(draft, topology.pod_nodes, "cluster.network.nodes_per_pod", "pods");
    draft.set("cluster.network.nodes_per_pod", round_up(pod, leaf));
  }
  if (!topology.is_connected) {
    draft.warn(
        "No switch in the file joins all its leaves, so Slurm would not run a job across them. Here spines join them.");
  }
}

}  // namespace

void add_slurm_network(ImportDraft& draft, const SlurmTopology& topology) {
  const Cluster cluster = draft.scenario().cluster;
  if (!cluster.node) {
    throw InputError("cluster.node",
                     "missing, as topology.conf says nothing of GPUs, NICs or speeds; add " + argument("set") +
                         " cluster.node=dgx-h100 "
                         "with your node's preset or file, or import its `nvidia-smi topo -m` along with this");
  }
  draft.set("cluster.node", Tree{.kind = Tree::Kind::mapping});  // holds its place at the top
  draft.set("cluster.nodes", topology.nodes);
  draft.assume("cluster.nodes", "Every host in the file is such a node, login and storage hosts too.");
  if (topology.has_blocks) {
    add_slurm_blocks(draft, topology, with_defaults(*cluster.node, cluster.links, "cluster.node"));
  } else {
    add_slurm_tree(draft, topology);
  }
  if (!topology.node_listed_twice.empty()) {
    draft.warn(fmt::format("{} is listed under two leaves or blocks. Such a node counts once, under the first.",
                           in_quotes(topology.node_listed_twice)));
  }
  draft.assume("cluster.network.oversubscription",
               "cluster.network.oversubscription is 1: the file does not count uplinks.");
}

}  // namespace fabricsim
