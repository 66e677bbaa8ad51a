// NVLS. The NVSwitch reduces: each GPU reads the sum of its share from the switch, and multicasts it back. Between
// islands the shares go through the network's own reduction (nvls) or a double binary tree (nvls-tree).
//
//     0  1  2  3
//      \ |  | /      up: the whole buffer, then 1/n of it
//      NVSwitch      down: 1/n of it, then the whole buffer
#include <algorithm>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {
namespace {

Exchange nvswitch_exchange(Operation operation, int ranks) {
  const double both_ways = 1 + 1.0 / ranks;
  return operation == Operation::all_reduce ? Exchange{both_ways, both_ways} : sharp_exchange(operation, ranks);
}

Stage nvls_stage(const Request& request, Algorithm algorithm) {
  const Profile& group = request.group;
  const Exchange exchange = nvswitch_exchange(request.operation, group.narrowest);
  const double efficiency =
      group.kernels->nvls_efficiency * (group.spans_nodes ? request.algorithms().nvls_domain_efficiency : 1);
  const int usual = group.kernels->nvls_channels;
  return {.pattern = pattern_of(algorithm, static_cast<int>(request.operation)),
          .bytes = request.size,
          .setup = request.algorithms().nvls_latency,
          .ceiling = group.inside_rate * efficiency / std::max(exchange.out, exchange.in),
          .ramp = group.kernels->nvls_ramp,
          .channels = static_cast<double>(group.islands > 1 ? group.kernels->nvls_channels_between_nodes.value_or(usual)
                                                            : usual)};
}

void nvswitch_loads(LoadWriter& writer, Operation operation) {
  for (const Island& island : writer.placement().islands()) {
    writer.through_switch(island, nvswitch_exchange(operation, island.ranks));
  }
}

}  // namespace

Stages nvls_stages(const Request& request) {
  Stage stage = nvls_stage(request, Algorithm::nvls);
  if (request.group.islands > 1) {
    stage.hops = request.algorithms().collnet_latency + request.network_hop(request.costs().tree);
    stage.ceiling = std::min(*stage.ceiling, request.group.network_rate * request.algorithms().collnet_efficiency);
    stage.must_fill = true;
  }
  return {stage};
}

void nvls_loads(LoadWriter& writer, int variant) {
  nvswitch_loads(writer, static_cast<Operation>(variant));
  sharp_between_islands(writer, static_cast<Operation>(variant));
}

Stages nvls_tree_stages(const Request& request) {
  const Profile& group = request.group;
  Stage stage = nvls_stage(request, Algorithm::nvls_tree);
  if (group.islands > 1) {
    const int hops = 2 * doublings_to(group.islands);
    stage.hops = hops * request.network_hop(request.costs().tree);
    // Each GPU of an island heads a part of every chunk, so a rack's chunks are large.
    stage.chunk_hops = hops * group.widest * request.algorithms().nvls_head_latency;
    stage.must_fill = true;
    // Two islands only swap; from three on, the same channels also sum what the children send.
    const double efficiency = group.islands > 2 ? request.algorithms().nvls_tree_efficiency : 1;
    const Bandwidth for_nics = group.network_rate * group.library->pipeline.channel_headroom;
    const Bandwidth to_network = std::min(for_nics, group.kernels->nvls_tree_rate.value_or(for_nics));
    stage.ceiling = std::min(*stage.ceiling * efficiency, to_network / tree_network_load(group.islands));
  }
  return {stage};
}

void nvls_tree_loads(LoadWriter& writer, int /*variant*/) {
  nvswitch_loads(writer, Operation::all_reduce);
  tree_between_islands(writer, 1);
}

}  // namespace fabricsim
