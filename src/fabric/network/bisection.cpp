#include "fabric/network/bisection.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "fabric/network/nested_cuts.hpp"

namespace fabricsim {
namespace {

Bandwidth working_line_rate(const Fabric& fabric, LinkId link) {
  const Link& healthy = fabric.healthy_link(link);
  return healthy.capacity > Bandwidth{} ? healthy.line_rate * (fabric.capacity(link) / healthy.capacity) : Bandwidth{};
}

Bandwidth across_nvswitches(const Fabric& fabric) {
  const NvlinkNetwork& domain = fabric.nvlink_network();
  std::map<std::optional<int>, Halves> leaves;
  for (Rank rank = 0; rank < fabric.rank_count(); ++rank) {
    const NodePlace& place = fabric.place(fabric.node_of(rank));
    const LinkId port = place.first_link + fabric.wiring(place.kind).port_out(rank - place.first_rank);
    leaves[domain.bundle_above(fabric.node_of(rank))][rank < fabric.rank_count() / 2 ? 0 : 1] +=
        working_line_rate(fabric, port);
  }
  Bandwidth flow;
  Halves spines;
  for (const auto& [uplinks, halves] : leaves) {
    flow += paired(halves);
    pass_up(halves, uplinks ? domain.links()[*uplinks].link.line_rate : Bandwidth{}, spines);
  }
  return flow + paired(spines);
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

Bandwidth across_network(const Fabric& fabric, int middle) {
  const Topology& topology = fabric.topology();
  std::vector<Halves> halves(topology.access_count());
  std::vector<std::set<int>> nics_in_use;
  for (const NodeVariant& variant : fabric.variants()) {
    std::set<int>& nics = nics_in_use.emplace_back();
    for (int gpu = 0; gpu < fabric.cluster().gpus_per_node.value_or(std::ssize(variant.nics)); ++gpu) {
      nics.insert(variant.nics[gpu].begin(), variant.nics[gpu].end());
    }
  }
  for (int node = 0; node < fabric.node_count(); ++node) {
    for (const int nic : nics_in_use[fabric.place(node).variant]) {
      halves[topology.access_of({node, nic})][node < middle ? 0 : 1] +=
          working_line_rate(fabric, fabric.nic_links({node, nic}).out);
    }
  }
  return topology.bisection(halves);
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
