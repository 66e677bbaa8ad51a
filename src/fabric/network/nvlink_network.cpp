#include "fabric/network/nvlink_network.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace fabricsim {

void NvlinkNetwork::add_domain(int first_node, int end_node, const NodeWiring& wiring, const Cluster& cluster) {
  const PeerSwitchKind& chip = *switch_of(wiring.node(), cluster.links);
  const int leaf_nodes = std::max(cluster.nvlink_leaf.value_or(chip.leaf_gpus) / wiring.gpus(), 1);
  if (end_node - first_node <= leaf_nodes) {
    return;
  }
  const double taper = cluster.nvlink_oversubscription.value_or(chip.oversubscription);
  const double width = leaf_nodes * wiring.gpus() / taper;
  const Link& port = wiring.links()[wiring.port_out(0)].link;
  bundles_above_.resize(end_node);
  for (int node = first_node; node < end_node; ++node) {
    if ((node - first_node) % leaf_nodes == 0) {
      links_.add({{LinkKind::nvlink_uplinks, port.line_rate * width, port.capacity * width, taper > 1},
                  std::llround(width * wiring.nvlinks(0, 0))});
    }
    bundles_above_[node] = links_.size() - 1;
  }
}

std::string NvlinkNetwork::link_name(LinkId link) const {
  return links_.name(link, fmt::format("NVLink leaf {}", links_.bundle_of(link)), "NVLink spines");
}

std::optional<int> NvlinkNetwork::bundle_above(int node) const {
  return node < std::ssize(bundles_above_) ? bundles_above_[node] : std::nullopt;
}

void NvlinkNetwork::route(int from_node, int to_node, double out, double in, Route& loads) const {
  const std::optional<int> from = bundle_above(from_node);
  const std::optional<int> to = bundle_above(to_node);
  if (from && to && from != to) {
    loads.push_back({links_.links_of(*from).out, out});
    loads.push_back({links_.links_of(*to).in, in});
  }
}

void NvlinkNetwork::all_to_all(std::span<const NodeRanks> nodes, double weight, Route& loads) const {
  std::map<int, double> ranks_below;
  double ranks = 0;
  for (const NodeRanks& node : nodes) {
    if (const std::optional<int> bundle = bundle_above(node.node)) {
      ranks_below[*bundle] += node.ranks;
      ranks += node.ranks;
    }
  }
  for (const auto& [bundle, below] : ranks_below) {
    const Duplex uplinks = links_.links_of(bundle);
    loads.push_back({uplinks.out, below * (ranks - below) * weight});
    loads.push_back({uplinks.in, below * (ranks - below) * weight});
  }
}

}  // namespace fabricsim
