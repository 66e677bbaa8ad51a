#include "fabric/network/topologies/tiers/leaf_spine.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/format.hpp"
#include "fabric/network/topologies/topologies.hpp"

namespace fabricsim {

LeafSpine::LeafSpine(const Cluster& cluster, LinkId first_link)
    : TieredNetwork(cluster, first_link, {"leaf", "leaves", "spines", "spine switches"}) {
  const double ports = network().spine_ports.value_or(layout().switch_ports);
  radix_ = std::max<Count>(std::llround(std::floor(ports * (layout().nic_speed / layout().uplink_speed) + 1e-9)), 4);
}

Count LeafSpine::usual_pod_blocks() const {
  return std::max<Count>(radix_ / 2 / (layout().leaves() / layout().planes()), 1);
}

std::vector<Count> LeafSpine::ports_above(std::size_t tier) const {
  const Tier& below = tiers()[tier];
  const bool is_last = tier + 1 == tiers().size();
  std::vector<Count> ports(is_last ? layout().planes() : tiers()[tier + 1].size());
  for (int part = below.first; part < below.end; ++part) {
    ports[holder_of(below, part)] += links()[part].cables;
  }
  for (int holder = 0; !is_last && holder < std::ssize(ports); ++holder) {
    ports[holder] += links()[below.end + holder].cables;
  }
  return ports;
}

Count LeafSpine::spines_for(Count ports) const {
  return ports == 0 ? 0 : network().spines_per_pod.value_or(ceil_div(ports, radix_));
}

void LeafSpine::add_upper_switches(Inventory& parts, SwitchLevel level, Count switches, Count ports) const {
  parts.add(SwitchLot{level, network().spine_ports.value_or(layout().switch_ports), layout().nic_speed, switches,
                      layout().ports_taken(0, ports)});
}

void LeafSpine::add_leaves_and_spines(Inventory& parts) const {
  add_nic_cables(parts);
  const int ports = layout().switch_ports;
  for (int leaf = 0; leaf < leaves().end; ++leaf) {
    const double taken = layout().ports_taken(nic_ports_of(leaf), links()[leaf].cables);
    parts.add(
        SwitchLot{SwitchLevel::leaf, ports, layout().nic_speed, std::llround(std::ceil(taken / ports - 1e-9)), taken});
    parts.add(CableLot{"leaf to spine", layout().uplink_speed, false, true, links()[leaf].cables});
  }
  for (const Count pod_ports : ports_above(0)) {
    add_upper_switches(parts, SwitchLevel::spine, spines_for(pod_ports), pod_ports);
  }
  const int most = layout().most_nodes(leaves().taper);
  if (leaves().taper > 1 && blocks() > 1 && most > *network().nodes_per_leaf) {
    parts.notes.push_back(
        fmt::format("The ports that the {:.3g}:1 taper frees stay empty, {:.3g} of the {} of each leaf. With "
                    "cluster.network.nodes_per_leaf={} they take more nodes, on fewer leaves.",
                    leaves().taper, ports - layout().ports_taken(nic_ports_of(0), links()[0].cables), ports, most));
  }
}

/// A spine carries its share of the uplinks of each leaf of its pod, and of the pod's own.
void LeafSpine::degrade(const Cluster& cluster) {
  std::vector<Count> ends = ports_above(0);
  std::ranges::transform(ends, ends.begin(), [&](Count ports) { return spines_for(ports); });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::map<int, CableFaults> pods;
  for (const auto& [spine, speed] : degraded_switches(cluster, SwitchLevel::spine, ends.back())) {
    const auto pod = static_cast<int>(std::ranges::upper_bound(ends, spine) - ends.begin());
    pods[pod].add(1 / static_cast<double>(ends[pod] - (pod == 0 ? 0 : ends[pod - 1])), speed);
  }
  const int end = tiers().size() > 1 ? tiers()[1].end : leaves().end;
  for (int bundle = 0; !pods.empty() && bundle < end; ++bundle) {
    const auto pod = pods.find(bundle < leaves().end ? holder_of(leaves(), bundle) : bundle - leaves().end);
    if (pod != pods.end()) {
      own_links()[bundle].faults = pod->second;
      own_links()[bundle].speed = pod->second.failed > 1 - 1e-9 ? 0 : 1 - pod->second.lost;
    }
  }
  degrade_leaves(cluster);
}

std::vector<std::string> LeafSpine::cautions() const {
  std::vector<std::string> found = TieredNetwork::cautions();
  const int nodes_per_leaf = *network().nodes_per_leaf;
  if (const double taken = layout().ports_taken(nic_ports_of(0), links()[0].cables);
      taken > layout().switch_ports + 1e-9 && has_uplinks()) {
    found.push_back(fmt::format(
        "No such network can be built: a leaf needs {} ports and a switch has {}, enough for {} at this taper. It is "
        "simulated as one switch all the same; lower cluster.network.nodes_per_leaf, or raise switch_ports.",
        with_commas(std::llround(std::ceil(taken))), layout().switch_ports,
        counted(layout().most_nodes(leaves().taper), "node")));
  }
  // Each spine has a port for every leaf of its pod, and below a third level its uplinks too.
  const bool is_top = tiers().size() == 1;
  const double down = is_top ? 1 : tiers()[1].taper / (tiers()[1].taper + 1);
  const Count most_blocks =
      std::llround(std::floor(static_cast<double>(radix_) * down + 1e-9)) / (layout().leaves() / layout().planes());
  if (const Count pod_blocks = is_top ? blocks() : tiers()[1].blocks; pod_blocks > most_blocks) {
    found.push_back(fmt::format(
        "No such network can be built: spines of {} ports join at most {} in a pod, and this has up to {}. It is "
        "simulated as if they had more; lower cluster.network.nodes_per_pod, or raise spine_ports.",
        with_commas(radix_), counted(most_blocks * nodes_per_leaf, "node"), with_commas(pod_blocks * nodes_per_leaf)));
  }
  if (const Count ports = ports_above(0).front(); spines_for(ports) * radix_ < ports) {
    found.push_back(fmt::format("No such network can be built: a pod needs {}; raise cluster.network.spines_per_pod.",
                                counted(ceil_div(ports, radix_), "spine")));
  }
  return found;
}

}  // namespace fabricsim
