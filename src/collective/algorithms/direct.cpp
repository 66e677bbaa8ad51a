// Direct. Each rank sends straight to its peers: one (send, send-recv), all (all-to-all), or its host's memory.
#include <algorithm>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {
namespace {

/// The library splits its channels among all possible peers, and on NVLink gives one peer more only for a long message.
double send_channels(const Request& request, int peers, Bytes to_each) {
  const Profile& group = request.group;
  const SendCosts& sends = group.library->sends;
  const Bandwidth link_rate = group.islands > 1 ? group.network_rate / group.narrowest : group.inside_rate;
  const double needed =
      std::min<double>(link_rate / group.kernels->send_channel_rate, group.library->pipeline.most_channels);
  const double most = std::max<double>(sends.channels, needed);
  if (group.islands > 1) {
    return most;
  }
  const double for_each = std::max({most / (1 << doublings_to(group.ranks)), to_each / sends.channel_bytes, 1.0});
  return std::min(most, for_each * peers);
}

void host_copy_loads(LoadWriter& writer, Operation operation) {
  Placement& placement = writer.placement();
  for (const Host& host : placement.hosts()) {
    writer.add(host, operation == Operation::to_host ? host.subset->to_host : host.subset->from_host, 1);
  }
}

}  // namespace

Stages direct_stages(const Request& request) {
  const Profile& group = request.group;
  const SendCosts& sends = group.library->sends;
  const Pattern pattern = pattern_of(Algorithm::direct, static_cast<int>(request.operation));
  if (is_host_copy(request.operation)) {
    return {{.pattern = pattern, .bytes = request.size, .setup = sends.host_copy_latency}};
  }
  if (request.is_step) {
    return {{.pattern = pattern,
             .bytes = request.size,
             .setup = request.longest_hop(request.costs().ring),
             .ceiling = group.kernels->channel_rate * request.costs().speed,
             .channels = 1}};
  }
  const bool to_all = request.operation == Operation::all_to_all;
  const int peers = to_all ? group.ranks - 1 : 1;
  const int remote_peers = std::min(group.ranks - group.narrowest, peers);
  const Bytes bytes = request.size * bus_factor(request.operation, group.ranks);
  const double channels = send_channels(request, peers, bytes / peers);
  Bandwidth ceiling = group.kernels->send_channel_rate * channels * request.costs().speed;
  if (group.islands == 1) {
    // The channels also copy the rank's own share of an all-to-all, and cannot send meanwhile.
    const double sending = peers / (peers + (to_all ? group.library->pipeline.copy_step : 0));
    const double speed = !group.on_nvlink && group.kernels->pcie_rate ? sends.pcie_speed : 1;
    ceiling = std::min(ceiling, request.channel_rate_for(group.inside_rate) * speed * sending);
  } else if (to_all) {
    ceiling = std::min(ceiling, request.channel_rate_for(group.network_rate / group.narrowest * peers / remote_peers));
  }
  const Seconds simple_ramp = group.islands > 1 ? sends.network_ramp.value_or(sends.ramp) : sends.ramp;
  // Over the network alone, or over PCIe, a few channels keep the link busy, and the others end at once.
  const Bandwidth only_link = group.widest == 1 ? group.network_rate : group.inside_rate;
  const bool has_few = group.widest == 1 || !group.on_nvlink;
  return {{.pattern = pattern,
           .bytes = bytes,
           .setup = request.longest_hop(request.costs().ring) + (peers - remote_peers) * sends.peer_latency,
           .posting = remote_peers * (sends.network_peer_latency + group.transport->peer_latency),
           .ceiling = ceiling,
           .ramp = request.protocol == Protocol::simple ? simple_ramp : request.costs().ramp,
           .channels = has_few ? std::min(channels, request.channels_for(only_link)) : channels}};
}

void direct_loads(LoadWriter& writer, int variant) {
  const auto operation = static_cast<Operation>(variant);
  const Group group = writer.placement().group();
  const int ranks = writer.placement().ranks();
  if (is_host_copy(operation)) {
    host_copy_loads(writer, operation);
    return;
  }
  if (operation == Operation::all_to_all) {
    all_to_all_loads(writer, 1.0 / (ranks - 1), writer.all_to_all_weight() / (ranks - 1), Forwarding::with_pxn);
    return;
  }
  const double network_weight = writer.send_weight();
  for (int from = 0; from < (operation == Operation::send ? 1 : ranks); ++from) {
    writer.pair(group[from], group[(from + 1) % ranks], 1, network_weight);
  }
}

}  // namespace fabricsim
