#include "engine/sampling/replicas.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "engine/folding/colouring.hpp"

namespace fabricsim {

Replicas::Replicas(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic) {
  for (const std::vector<WorkId>& works : traffic.collectives) {
    joins_replicas.push_back(
        std::ranges::all_of(works, [&](WorkId work) { return graph.works()[work].part == Part::data_communication; }));
  }
  const std::vector<Digest> roles = role_signatures(fabric, graph);
  boost::disjoint_sets_with_storage<> sets(roles.size());
  const auto join = [&](std::span<const Rank> members) {
    for (const Rank rank : members.subspan(1)) {
      sets.union_set(members.front(), rank);
    }
  };
  for (const PlacedGroup& group : traffic.groups) {
    if (!joins_replicas[group.team]) {
      join(group.ranks);
    }
  }
  std::vector<Digest> digests(roles.size());
  for (std::size_t rank = 0; rank < roles.size(); ++rank) {
    digests[rank] = roles[rank] == 0 ? 0 : scramble(sets.find_set(rank));
  }
  ranks = partition_by(digests);

  digests.assign(ranks.count(), 0);
  for (std::size_t rank = 0; rank < roles.size(); ++rank) {
    if (roles[rank] != 0) {
      digests[ranks.colour[rank]] += roles[rank];
    }
  }
  kinds = partition_by(digests);

  for (const Team& team : graph.teams()) {
    join(team.ranks);
  }
  std::ranges::transform(ranks.first, digests.begin(), [&](Rank rank) { return scramble(sets.find_set(rank)); });
  jobs = partition_by(digests);
}

}  // namespace fabricsim
