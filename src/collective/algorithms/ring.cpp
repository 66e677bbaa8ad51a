// Ring. Each rank passes chunks to the next; an all-reduce goes round twice. A broadcast or reduce is the ring cut at
// the root. Between islands each NIC carries a ring of its own, so all work at once.
//
//     NIC -> 0 -> 1 -> 2 -> 3 -> NIC ~~> NIC -> 4 -> 5 -> 6 -> 7 -> NIC ~~> back to the first
#include <algorithm>
#include <cmath>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {
namespace {

enum RingVariant { closed_ring, chain_from_root, chain_to_root };

RingVariant ring_variant(const Request& request) {
  if (request.group.islands > 1 && request.operation == Operation::broadcast) {
    return chain_from_root;
  }
  return request.group.islands > 1 && request.operation == Operation::reduce ? chain_to_root : closed_ring;
}

/// A ring moves in lockstep, so a step is late if any one of its hosts is: seldom on a few nodes, always on hundreds.
Seconds lateness_of_step(const Profile& group) {
  const PipelineCosts& pipeline = group.library->pipeline;
  return pipeline.lateness * (1 - std::pow(1 - pipeline.late_share, group.islands - 1));
}

/// Every step sends a chunk through each NIC, and few are in flight, so the transport's time for one paces the ring.
/// A protocol with flags sends a short chunk at once, and comes to the whole handshake only as its messages fill.
Seconds transport_step(const Request& request) {
  const ProtocolCosts& costs = request.costs();
  const double filled = request.protocol == Protocol::simple ? 1 : request.size / request.group.ranks / costs.slice;
  return request.group.transport->chunk_time * costs.handshake_share * std::min(filled, 1.0);
}

bool holds_root(const Island& island, const Placement& placement) {
  const Fabric& fabric = placement.fabric();
  return fabric.place(island.hosts.front().node).domain == fabric.place(fabric.node_of(placement.group()[0])).domain;
}

}  // namespace

Stages ring_stages(const Request& request) {
  const Profile& group = request.group;
  const bool is_chain = request.operation == Operation::broadcast || request.operation == Operation::reduce;
  const int steps = request.passes() * (group.ranks - 1);
  const int network_steps = request.passes() * (group.islands - 1);
  const HopLatencies& hops = request.costs().ring;
  // Every step of a ring that crosses the network waits for the CPU threads that post its chunks.
  const Seconds local_step =
      std::max(request.local_hop(hops), group.islands > 1 ? request.costs().proxy_step : Seconds{});
  const Bandwidth link_rate = std::min(group.inside_rate, group.network_rate);
  // Beside the steps that send, a channel spends part of one on copying into the user's buffer.
  const double sending = is_chain ? 1 : steps / (steps + group.library->pipeline.copy_step);
  return {{.pattern = pattern_of(Algorithm::ring, ring_variant(request)),
           .bytes = request.size * bus_factor(request.operation, group.ranks),
           .hops = (steps - network_steps) * local_step + network_steps * request.network_hop(hops) +
                   steps * lateness_of_step(group),
           .ceiling = request.channel_rate_for(link_rate) * sending,
           .ramp = request.costs().ramp,
           .channels = request.channels_for(link_rate),
           .least = group.islands > 1 && !is_chain ? steps * transport_step(request) : Seconds{},
           .even_rate = group.islands > 1 && !is_chain ? std::optional(link_rate) : std::nullopt}};
}

void ring_loads(LoadWriter& writer, int variant) {
  const Placement& placement = writer.placement();
  const std::vector<Island>& islands = placement.islands();
  for (std::size_t index = 0; index < islands.size(); ++index) {
    const Island& island = islands[index];
    const Island& next = islands[index + 1 == islands.size() ? 0 : index + 1];
    const bool is_last = islands.size() == 1 || (variant == chain_from_root && holds_root(next, placement)) ||
                         (variant == chain_to_root && holds_root(island, placement));
    if (is_last) {
      writer.ring_inside(island, 1);
    } else {
      writer.ring_leaving(island);
      writer.through_nics(next, {.in = 1});
      if (variant != closed_ring) {
        writer.between(island, next, 1);
      }
    }
  }
  if (variant == closed_ring && islands.size() > 1) {
    writer.around(1);
  }
}

}  // namespace fabricsim
