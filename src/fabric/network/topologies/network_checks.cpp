#include <algorithm>

#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {

void refuse_other_keys(const Network& network) {
  const std::array<std::pair<std::string, bool>, 12> keys{
      {{"planes", network.planes != 1},
       {"ports_per_nic", network.ports_per_nic.has_value()},
       {"spine_ports", network.spine_ports.has_value()},
       {"uplink_speed", network.uplink_speed.has_value()},
       {"nodes_per_leaf", network.nodes_per_leaf.has_value()},
       {"nodes_per_pod", network.nodes_per_pod.has_value()},
       {"spines_per_pod", network.spines_per_pod.has_value()},
       {"oversubscription", network.oversubscription != 1},
       {"spine_oversubscription", network.spine_oversubscription != 1},
       {"core_oversubscription", network.core_oversubscription != 1},
       {"dimensions", !network.dimensions.empty()},
       {"links", !network.links.empty()}}};
  for (const auto& [key, is_given] : keys) {
    if (is_given && !model_of(network.topology).takes(key)) {
      throw InputError("cluster.network." + key,
                       fmt::format("has no meaning where the topology is {}; leave it out, or change "
                                   "cluster.network.topology",
                                   name_of(network.topology)));
    }
  }
}

std::map<int, double> degraded_switches(const Cluster& cluster, SwitchLevel level, Count count) {
  const bool is_leaf = level == SwitchLevel::leaf;
  std::map<int, double> speeds;
  for (std::size_t index = 0; index < cluster.degraded.size(); ++index) {
    const DegradedPart& part = cluster.degraded[index];
    for (const IndexList named = (is_leaf ? part.leaf : part.spine).value_or(IndexList());
         const int number : named.indices) {
      check_part_index(number, count, is_leaf ? "leaves" : "spines",
                       fmt::format("cluster.degraded.{}.{}", index, name_of(level)));
      speeds[number] = part.speed_of(number, cluster.speed_seed());
    }
  }
  return speeds;
}

int copper_nodes_of(const Cluster& cluster) {
  const Node& node = cluster.node ? *cluster.node : cluster.groups.front().node;
  return cluster.network.copper_nodes.value_or(std::max(cluster.links.copper_gpus / node.gpus, 1));
}

}  // namespace fabricsim
