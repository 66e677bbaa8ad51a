// Tree. A chain inside each island, and two binary trees between them, each with half of the buffer. An island that
// forwards in one tree is a leaf of the other, so none sends more than twice the buffer.
//
//     0 ------- 4                 3 ------- 7
//           2 -- -- 6         1 -- -- 5
//          1 3     5 7       0 2     4 6
#include <algorithm>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {
namespace {

/// A position's lowest set bit is its height. Position 0 is the root.
int tree_parent(int position, int count) {
  const int bit = position & -position;
  const int above = (position ^ bit) | (bit << 1);
  return above < count ? above : position ^ bit;
}

/// One GPU for each NIC sums its children and its chain. A NIC too fast for one such GPU's kernel gets more channels.
Bandwidth tree_gateway_rate(const Profile& group) {
  const KernelCosts& kernels = *group.kernels;
  const double gateways = std::max<double>(group.gateways, group.network_rate / (2 * kernels.tree_rate_more_nodes));
  if (group.islands > 2) {
    return gateways * kernels.tree_rate_more_nodes;
  }
  // Two islands only swap halves, so that GPU's work is its chain's: all but none of it where it has no chain.
  const double work = 1 - 1 / (2.0 * group.widest);
  const Bandwidth of_kernels = gateways * kernels.tree_rate_two_nodes / work;
  // Over sockets, its one thread also sends one half and receives the other.
  return group.thread_rate ? std::min(of_kernels, *group.thread_rate) : of_kernels;
}

}  // namespace

double tree_network_load(int islands) { return std::min(islands, 4) / 2.0; }

void tree_between_islands(LoadWriter& writer, double weight) {
  const std::vector<Island>& islands = writer.placement().islands();
  const auto count = static_cast<int>(islands.size());
  if (count == 1) {
    return;
  }
  // Chunks move in lockstep, so the roots, which send less, hold their NICs as long as the others do.
  const double busiest = tree_network_load(count) * weight;
  for (const Island& island : islands) {
    writer.through_nics(island, {busiest, busiest});
  }
  const auto join = [&](int child, int parent) {
    writer.between(islands[child], islands[parent], weight / 2);
    writer.between(islands[parent], islands[child], weight / 2);
  };
  const auto in_second_tree = [&](int position) {
    return count % 2 == 0 ? count - 1 - position : (position + 1) % count;
  };
  for (int position = 1; position < count; ++position) {
    const int parent = tree_parent(position, count);
    join(position, parent);
    join(in_second_tree(position), in_second_tree(parent));
  }
}

Stages tree_stages(const Request& request) {
  const Profile& group = request.group;
  const HopLatencies& hops = request.costs().tree;
  const Bandwidth network_rate = group.network_rate * (2 / tree_network_load(group.islands));
  const Bandwidth link_rate = std::min(group.inside_rate, network_rate);
  Bandwidth ceiling = request.channel_rate_for(link_rate) * request.algorithms().tree_efficiency;
  if (group.islands > 1) {
    ceiling = std::min(ceiling, tree_gateway_rate(group) * request.costs().speed);
  }
  // A tree cuts LL's messages short whatever the size, and some transports copy short messages with the CPU.
  if (const std::optional<Bandwidth> copied = group.transport->eager_rate;
      copied && group.islands > 1 && request.protocol == Protocol::ll) {
    ceiling = std::min(ceiling, *copied * (2.0 * group.nodes / group.islands / tree_network_load(group.islands)));
  }
  return {{.pattern = pattern_of(Algorithm::tree),
           .bytes = 2 * request.size,
           .hops = 2 * ((group.widest - 1) * request.local_hop(hops) +
                        doublings_to(group.islands) * request.network_hop(hops)),
           .ceiling = ceiling,
           .must_fill = true,
           .channels = request.channels_for(link_rate),
           .chunk_hops = 2 * doublings_to(group.islands) * group.transport->chunk_time *
                         request.costs().handshake_share * request.algorithms().tree_handshake}};
}

void tree_loads(LoadWriter& writer, int /*variant*/) {
  // Each channel's chain starts at another GPU, so all send alike: up and down, but for the chain's missing edge.
  for (const Island& island : writer.placement().islands()) {
    writer.ring_inside(island, (island.ranks - 1.0) / island.ranks);
  }
  tree_between_islands(writer, 0.5);
}

}  // namespace fabricsim
