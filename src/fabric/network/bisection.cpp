#include "fabric/network/bisection.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <set>

namespace fabricsim {
namespace {

Bandwidth working_line_rate(const Fabric& fabric, LinkId link) {
  const Link& healthy = fabric.healthy_link(link);
  return healthy.capacity > Bandwidth{} ? healthy.line_rate * (fabric.capacity(link) / healthy.capacity) : Bandwidth{};
}

/// What the two halves can bring to one switch of a tree. The most that flows is found from the leaves up: each switch
/// pairs off what it can, and passes up as much of the rest as its uplinks take.
struct Offer {
  std::array<Bandwidth, 2> halves;

  Bandwidth paired() const { return std::min(halves[0], halves[1]); }
  void pass_up(Offer& above, Bandwidth uplinks) const {
    for (std::size_t half = 0; half < halves.size(); ++half) {
      above.halves[half] += std::min(halves[half] - paired(), uplinks);
    }
  }
};

Bandwidth across_nvswitches(const Fabric& fabric) {
  std::map<int, Offer> leaves;
  for (Rank rank = 0; rank < fabric.rank_count(); ++rank) {
    const NodePlace& place = fabric.place(fabric.node_of(rank));
    const LinkId port = place.first_link + fabric.wiring(place.kind).port_out(rank - place.first_rank);
    leaves[place.nvlink_leaf].halves[rank < fabric.rank_count() / 2 ? 0 : 1] += working_line_rate(fabric, port);
  }
  Bandwidth flow;
  Offer spine;
  for (const auto& [leaf, offer] : leaves) {
    flow += offer.paired();
    offer.pass_up(spine, leaf < 0 ? Bandwidth{} : working_line_rate(fabric, fabric.nvlink_leaf_uplink(leaf)));
  }
  return flow + spine.paired();
}

/// Of all even cuts of a small mesh; of a large one, the cut down the middle. Zero if a cut meets no NVLink.
Bandwidth across_mesh(const Fabric& fabric) {
  const NodeWiring& wiring = fabric.wiring(0);
  const int gpus = fabric.rank_count();
  const auto cut = [&](auto is_left) {
    Bandwidth rate;
    for (int from = 0; from < gpus; ++from) {
      for (int to = 0; is_left(from) && to < gpus; ++to) {
        if (!is_left(to) && wiring.nvlinks(from, to) > 0) {
          rate += working_line_rate(fabric, wiring.peer_route(from, to).front().link);
        }
      }
    }
    return rate;
  };
  Bandwidth narrowest = cut([&](int gpu) { return gpu < gpus / 2; });
  constexpr int most_to_try = 16;
  for (unsigned left = 0; gpus <= most_to_try && left < 1U << gpus; ++left) {
    if (std::popcount(left) == gpus / 2) {
      narrowest = std::min(narrowest, cut([&](int gpu) { return (left >> gpu & 1U) != 0; }));
    }
  }
  return narrowest;
}

/// Every GPU of the first half sends evenly to all of the second.
Bandwidth across_pcie(const Fabric& fabric) {
  const int gpus = fabric.rank_count();
  const int left = gpus / 2;
  std::map<LinkId, double> loads;
  for (int from = 0; from < left; ++from) {
    for (int to = left; to < gpus; ++to) {
      for (const LinkLoad& load : fabric.wiring(0).peer_route(from, to)) {
        loads[load.link] += 1.0 / (left * (gpus - left));
      }
    }
  }
  const auto rate = [&](const auto& load) { return working_line_rate(fabric, load.first) / load.second; };
  return rate(*std::ranges::min_element(loads, {}, rate));
}

/// The first node of the domain that starts nearest to the middle rank.
int middle_node(const Fabric& fabric) {
  int middle = 0;
  const auto off_middle = [&](int node) { return std::abs(2 * fabric.place(node).first_rank - fabric.rank_count()); };
  for (int node = 1; node < fabric.node_count(); ++node) {
    if (fabric.place(node).domain == node && (middle == 0 || off_middle(node) < off_middle(middle))) {
      middle = node;
    }
  }
  return middle;
}

std::vector<Offer> leaf_offers(const Fabric& fabric, int middle) {
  std::vector<Offer> leaves(fabric.network().leaves().size());
  std::vector<std::set<int>> nics_in_use;
  for (const NodeVariant& variant : fabric.variants()) {
    std::set<int>& nics = nics_in_use.emplace_back();
    for (int gpu = 0; gpu < fabric.cluster().gpus_per_node.value_or(std::ssize(variant.nics)); ++gpu) {
      nics.insert(variant.nics[gpu].begin(), variant.nics[gpu].end());
    }
  }
  for (int node = 0; node < fabric.node_count(); ++node) {
    const NodePlace& place = fabric.place(node);
    for (const int nic : nics_in_use[place.variant]) {
      const LinkId port = place.first_link + fabric.wiring(place.kind).nic_out(nic);
      leaves[fabric.network().leaf_of(node, nic)].halves[node < middle ? 0 : 1] += working_line_rate(fabric, port);
    }
  }
  return leaves;
}

Bandwidth across_network(const Fabric& fabric, int middle) {
  const SwitchNetwork& network = fabric.network();
  const std::vector<Offer> leaves = leaf_offers(fabric, middle);
  std::vector<Offer> pods(std::max<std::size_t>(network.pods().size(), 1));
  Bandwidth flow;
  for (int leaf = 0; leaf < std::ssize(leaves); ++leaf) {
    flow += leaves[leaf].paired();
    leaves[leaf].pass_up(pods[network.pod_of_leaf(leaf)], working_line_rate(fabric, fabric.leaf_uplink(leaf)));
  }
  // A dragonfly's group has links to every other, and only those to the far half cross the cut.
  const auto groups = static_cast<double>(pods.size());
  const double crossing = network.is_dragonfly() && groups > 1 ? std::ceil(groups / 2) / (groups - 1) : 1;
  Offer core;
  for (int pod = 0; pod < std::ssize(pods); ++pod) {
    flow += pods[pod].paired();
    if (!network.pods().empty()) {
      pods[pod].pass_up(core, working_line_rate(fabric, fabric.pod_uplink(pod)) * crossing);
    }
  }
  return flow + core.paired();
}

}  // namespace

Bandwidth bisection_of(const Fabric& fabric) {
  if (fabric.rank_count() == 1) {
    return {};
  }
  if (const int middle = middle_node(fabric); middle > 0) {
    return across_network(fabric, middle);
  }
  if (fabric.wiring(0).has_switch()) {
    return across_nvswitches(fabric);
  }
  const Bandwidth mesh = across_mesh(fabric);
  return mesh > Bandwidth{} ? mesh : across_pcie(fabric);
}

}  // namespace fabricsim
