#include "fabric/ranks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>

namespace fabricsim {

std::vector<Rank> every_rank(const Fabric& fabric) {
  std::vector<Rank> ranks(fabric.rank_count());
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

std::vector<Rank> ranks_of_nodes(const Fabric& fabric, std::span<const int> nodes, const std::string& key) {
  std::vector<Rank> ranks;
  for (const int node : nodes) {
    if (node >= fabric.node_count()) {
      throw InputError(key, fmt::format("there is no node {}; use nodes 0 to {}, or raise cluster.nodes", node,
                                        fabric.node_count() - 1));
    }
    const Rank end = node + 1 < fabric.node_count() ? fabric.place(node + 1).first_rank : fabric.rank_count();
    for (Rank rank = fabric.place(node).first_rank; rank < end; ++rank) {
      ranks.push_back(rank);
    }
  }
  return ranks;
}

std::vector<Rank> on_whole_nodes(const Fabric& fabric, std::vector<Rank> ranks) {
  if (std::ranges::none_of(fabric.cluster().degraded, &DegradedPart::fails_gpus)) {
    return ranks;
  }
  std::vector<bool> is_out(fabric.node_count());
  for (const Rank rank : ranks) {
    is_out[fabric.node_of(rank)] = is_out[fabric.node_of(rank)] || fabric.speed(rank) <= 0;
  }
  std::erase_if(ranks, [&](Rank rank) { return is_out[fabric.node_of(rank)]; });
  return ranks;
}

std::vector<int> placed_nodes(const Fabric& fabric, int draw) {
  const Cluster& cluster = fabric.cluster();
  if (cluster.placement.kind == JobPlacement::Kind::listed) {
    return cluster.placement.nodes;
  }
  std::vector<int> nodes(fabric.node_count());
  std::iota(nodes.begin(), nodes.end(), 0);
  if (cluster.placement.kind == JobPlacement::Kind::scattered) {
    // The generator is the same on every machine, which std::shuffle is not.
    std::vector<std::uint64_t> lots(nodes.size());
    std::ranges::generate(lots, std::mt19937_64(cluster.seed.value_or(draw)));
    std::ranges::stable_sort(nodes, {}, [&](int node) {
      const NodePlace& place = fabric.place(node);
      return std::pair(place.site, lots[place.domain]);
    });
  }
  return nodes;
}

}  // namespace fabricsim
