// Hierarchical. A reduce-scatter inside each island, a ring between the islands for each rank's share, and an
// all-gather inside. The three run one after another.
//
//     0 - 1 - 2 - 3     inside
//     |   |   |   |     between
//     4 - 5 - 6 - 7     inside
#include <algorithm>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {
namespace {

enum HierarchyLevel { inside_islands, between_islands };

Stage level_stage(const Request& request, HierarchyLevel level, Bytes bytes, Seconds hops, Bandwidth link_rate) {
  return {.pattern = pattern_of(Algorithm::hierarchical, level),
          .bytes = bytes,
          .hops = hops,
          .ceiling = request.channel_rate_for(link_rate),
          .ramp = request.costs().ramp,
          .channels = request.channels_for(link_rate)};
}

}  // namespace

Stages hierarchical_stages(const Request& request) {
  const Profile& group = request.group;
  const HopLatencies& hops = request.costs().ring;
  Stages stages;
  const auto add_inside = [&] {
    stages.push_back(level_stage(request, inside_islands,
                                 request.size * bus_factor(Operation::all_gather, group.widest),
                                 (group.widest - 1) * request.local_hop(hops), group.inside_rate));
  };
  if (group.widest > 1 && request.operation != Operation::all_gather) {
    add_inside();
  }
  if (group.islands > 1) {
    const Bytes share = request.size / group.widest;
    stages.push_back(level_stage(request, between_islands, share * bus_factor(request.operation, group.islands),
                                 request.passes() * (group.islands - 1) * request.network_hop(hops),
                                 group.network_rate / group.widest));
  }
  if (group.widest > 1 && request.operation != Operation::reduce_scatter) {
    add_inside();
  }
  return stages;
}

void hierarchical_loads(LoadWriter& writer, int variant) {
  const std::vector<Island>& islands = writer.placement().islands();
  const int widest = std::ranges::max(islands, {}, &Island::ranks).ranks;
  const double shares = widest;
  for (const Island& island : islands) {
    if (variant == inside_islands) {
      writer.ring_inside(island,
                         bus_factor(Operation::all_gather, island.ranks) / bus_factor(Operation::all_gather, widest));
    } else {
      writer.through_nics(island, {shares, shares});
    }
  }
  if (variant == between_islands) {
    writer.around(shares);
  }
}

}  // namespace fabricsim
