#include "support/written_graphs.hpp"

#include <fmt/core.h>

#include <vector>

namespace fabricsim {
namespace {

std::string graph_of(const std::vector<std::string>& links) {
  return "topology: graph, links: [\n  " + join(links, ",\n  ") + "]";
}

/// Each switch is linked to an earlier one, so all are connected.
std::vector<std::string> random_trunks(std::mt19937& random, std::size_t switches) {
  std::vector<std::string> links;
  for (std::size_t index = 1; index < switches; ++index) {
    for (std::size_t trunk = random() % 2; trunk < 2; ++trunk) {
      const std::size_t other = random() % index;
      const std::size_t count = 1 + random() % 8;
      links.push_back(fmt::format("{{from: s{}, to: s{}, count: {}{}}}", index, other, count,
                                  random() % 4 == 0 ? ", speed: 100 Gb/s, latency: 2 us" : ""));
    }
  }
  return links;
}

}  // namespace

std::string written_tree(const WrittenTree& tree) {
  const int pod_nodes = tree.nodes_per_pod > 0 ? tree.nodes_per_pod : tree.nodes;
  std::vector<std::string> links;
  for (int node = 0; node < tree.nodes; ++node) {
    const int first_leaf = node / tree.nodes_per_leaf * tree.rails;
    for (int nic = 0; nic < tree.nics; ++nic) {
      links.push_back(fmt::format("{{from: node{}.nic{}, to: leaf{}}}", node, nic, first_leaf + nic % tree.rails));
    }
    for (int cable = 0; node % tree.nodes_per_leaf == 0 && cable < tree.rails * tree.spines; ++cable) {
      links.push_back(fmt::format("{{from: leaf{}, to: spine{}, count: {}}}", first_leaf + cable / tree.spines,
                                  node / pod_nodes * tree.spines + cable % tree.spines, tree.cables));
    }
    for (int core = 0; pod_nodes < tree.nodes && node % pod_nodes == 0 && core < tree.spines * tree.cores; ++core) {
      links.push_back(
          fmt::format("{{from: spine{}, to: core{}}}", node / pod_nodes * tree.spines + core / tree.cores, core));
    }
  }
  return graph_of(links);
}

std::string random_graph(std::mt19937& random, const Cluster& cluster) {
  const std::size_t switches = 1 + random() % 5;
  std::vector<std::string> links = random_trunks(random, switches);
  const bool by_rail = random() % 2 == 0;
  const bool has_oddities = random() % 2 == 0;
  int node = 0;
  for (const NodeGroup& group : node_groups(cluster)) {
    for (const int end = node + group.nodes; node < end; ++node) {
      for (int nic = 0; nic < group.node.nics; ++nic) {
        const std::size_t place = by_rail ? nic : node;
        const std::size_t oddity = has_oddities ? random() % 8 : 2;
        for (std::size_t port = 0; port < (oddity == 0 ? 2U : 1U); ++port) {
          links.push_back(fmt::format("{{from: node{}.nic{}, to: s{}{}}}", node, nic, (place + port) % switches,
                                      oddity < 2 ? ", speed: 50 Gb/s" : ""));
        }
      }
    }
  }
  return graph_of(links);
}

}  // namespace fabricsim
