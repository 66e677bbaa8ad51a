// DeepEP's dispatch and combine: all-to-alls of tokens, whose buffer holds a copy of a token for each of its experts.
//
//     high-throughput    GPU ~~> the GPU on its rail in each node that wants the token -> each GPU there that wants it
//     low-latency        GPU ~~> each expert's GPU, written by the sender's own kernel with no CPU and no forwarding
#include <algorithm>
#include <cmath>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {
namespace {

/// Both counts fit in a pattern's variant. More experts than that reach nearly every place already.
int routing_variant(TokenRouting routing) {
  return std::clamp(routing.experts, 1, most_routed) * (most_routed + 1) + std::min(routing.islands, most_routed);
}

TokenRouting variant_routing(int variant) { return {variant / (most_routed + 1), variant % (most_routed + 1)}; }

double distinct_among(double places, int draws) { return places * (1 - std::pow(1 - 1 / places, draws)); }

}  // namespace

TokenCopies token_copies(TokenRouting routing, int ranks, int islands) {
  const double open = routing.islands > 0 ? std::min(routing.islands, islands) : islands;
  return {.islands = distinct_among(open, routing.experts),
          .gpus = distinct_among(open * ranks / islands, routing.experts)};
}

Stages high_throughput_stages(const Request& request) {
  const Profile& group = request.group;
  const ExpertCosts& costs = group.library->experts;
  const int variant = routing_variant(request.routing);
  const TokenRouting routing = variant_routing(variant);
  const double share = token_copies(routing, group.ranks, group.islands).gpus / routing.experts;
  // Of what reaches a GPU, all but its own part of its island's has crossed NVLink.
  const double efficiency = group.islands > 1 ? costs.forwarding_efficiency : costs.efficiency;
  const Bandwidth over_nvlink = group.inside_rate * efficiency * group.widest / std::max(group.widest - 1, 1);
  const Bandwidth of_kernel = costs.sms * group.kernels->channel_rate;
  return {{.pattern = pattern_of(Algorithm::high_throughput, variant),
           .bytes = request.size * share,
           .setup = costs.notify_latency + 2 * request.longest_hop(request.costs().tree),
           .ceiling = std::min(over_nvlink, of_kernel),
           .channels = static_cast<double>(costs.sms)}};
}

void high_throughput_loads(LoadWriter& writer, int variant) {
  const int ranks = writer.placement().ranks();
  const TokenCopies copies =
      token_copies(variant_routing(variant), ranks, static_cast<int>(writer.placement().islands().size()));
  all_to_all_loads(writer, 1.0 / ranks, writer.all_to_all_weight() * copies.islands / copies.gpus / ranks,
                   Forwarding::always);
}

/// The kernel ends once it has posted its writes, and a later one collects what has come, so it holds no SM meanwhile.
Stages low_latency_stages(const Request& request) {
  const Profile& group = request.group;
  return {{.pattern = pattern_of(Algorithm::low_latency),
           .bytes = request.size * bus_factor(Operation::all_to_all, group.ranks),
           .setup = group.library->experts.low_latency + (group.islands > 1 ? group.network_latency : Seconds{})}};
}

void low_latency_loads(LoadWriter& writer, int /*variant*/) {
  const double to_each = 1.0 / (writer.placement().ranks() - 1);
  all_to_all_loads(writer, to_each, writer.all_to_all_weight() * to_each, Forwarding::never);
}

}  // namespace fabricsim
