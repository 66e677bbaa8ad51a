// PAT (parallel aggregated trees). Every rank is the root of a binomial tree, and all trees run at once, so a gather
// takes log n steps. The nearest peer gets half of the bytes, the next a quarter, and so on.
//
//     0 -> 1   4 chunks
//     0 -> 2   2 chunks       of 8 ranks
//     0 -> 4   1 chunk
#include <algorithm>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {

Stages pat_stages(const Request& request) {
  const Profile& group = request.group;
  const Bandwidth link_rate = std::min(group.inside_rate, group.network_rate);
  const Seconds pass = doublings_to(group.ranks) * request.longest_hop(request.costs().tree) +
                       group.ranks * request.algorithms().pat_rank_latency;
  return {{.pattern = pattern_of(Algorithm::pat),
           .bytes = request.size * bus_factor(request.operation, group.ranks),
           .hops = request.passes() * pass,
           .ceiling = std::min(link_rate, request.channel_rate_for(link_rate)) * request.algorithms().pat_efficiency,
           .ramp = request.costs().ramp,
           .channels = request.channels_for(link_rate)}};
}

void pat_loads(LoadWriter& writer, int /*variant*/) {
  const Group group = writer.placement().group();
  const int ranks = writer.placement().ranks();
  // With one rank in each island, as NCCL requires, the NICs' loads need no adding up.
  const std::vector<Island>& islands = writer.placement().islands();
  const bool is_one_each = std::ssize(islands) == ranks;
  for (int index = 0; is_one_each && index < ranks; ++index) {
    writer.through_nics(islands[index], {1, 1});
  }
  for (int distance = 1; distance < ranks; distance *= 2) {
    const double weight = static_cast<double>(ceil_div(ranks - distance, Count{2} * distance)) / (ranks - 1);
    for (int from = 0; from < ranks; ++from) {
      const int to = from + distance - (from + distance < ranks ? 0 : ranks);
      if (is_one_each) {
        writer.between(islands[from], islands[to], weight);
      } else {
        writer.pair(group[from], group[to], weight, weight);
      }
    }
  }
}

}  // namespace fabricsim
