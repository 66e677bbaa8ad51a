// CollNet. The GPUs of an island reduce among themselves, and the network's switches (SHARP) reduce between islands.
// Each NIC sends its share up once and gets the sum back once, half of what a ring or a tree needs.
//
//            spine              one stream for each rail
//         leaf   leaf
//        NIC NIC NIC NIC        one stream for each NIC
#include <algorithm>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {

Exchange sharp_exchange(Operation operation, int members) {
  const double share = 1.0 / members;
  if (operation == Operation::all_reduce) {
    return {1, 1};
  }
  return operation == Operation::all_gather ? Exchange{share, 1} : Exchange{1, share};
}

void sharp_between_islands(LoadWriter& writer, Operation operation) {
  const Placement& placement = writer.placement();
  const auto islands = static_cast<int>(placement.islands().size());
  if (islands == 1) {
    return;
  }
  for (const Island& island : placement.islands()) {
    writer.through_nics(island, sharp_exchange(operation, islands));
  }
  if (placement.longest_way().switches == 1) {
    return;
  }
  // A switch merges the streams below it into one. For a gather it passes on the parts that its islands hold.
  for (const Cut& cut : writer.cuts()) {
    const double held = cut.total / islands;
    if (held < 1 - 1e-9) {
      writer.add(cut.links.out, operation == Operation::all_gather ? held : cut.largest);
      writer.add(cut.links.in, operation == Operation::reduce_scatter ? held : cut.largest);
    }
  }
}

Stages collnet_stages(const Request& request) {
  const Profile& group = request.group;
  const HopLatencies& hops = request.costs().tree;
  const double inside_load = request.passes() * std::max(group.widest - 1.0, 1.0) / group.widest;
  const Bandwidth link_rate = std::min(group.inside_rate / inside_load, group.network_rate);
  Seconds latency = group.widest > 1 ? request.passes() * request.local_hop(hops) : Seconds{};
  if (group.islands > 1) {
    latency += request.algorithms().collnet_latency + request.network_hop(hops);
  }
  return {{.pattern = pattern_of(Algorithm::collnet, static_cast<int>(request.operation)),
           .bytes = request.size,
           .hops = latency,
           .ceiling = link_rate * request.algorithms().collnet_efficiency,
           .ramp = request.costs().ramp,
           .must_fill = true,
           .channels = request.channels_for(link_rate)}};
}

void collnet_loads(LoadWriter& writer, int variant) {
  const auto operation = static_cast<Operation>(variant);
  for (const Island& island : writer.placement().islands()) {
    writer.ring_inside(island, bus_factor(operation, island.ranks));
  }
  sharp_between_islands(writer, operation);
}

}  // namespace fabricsim
