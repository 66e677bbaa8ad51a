#include "collective/profile.hpp"

#include <algorithm>
#include <limits>

namespace fabricsim {
namespace {

void add_kind(Profile& profile, const Node& node) {
  const KernelCosts& kernels = profile.library->kernels_on(node.gpu.architecture);
  const auto pace = [](const KernelCosts& costs) { return costs.channel_rate * costs.channels; };
  if (profile.kernels == nullptr || pace(kernels) < pace(*profile.kernels)) {
    profile.kernels = &kernels;
    profile.gpu = &node.gpu;
  }
  if (!*node.sharp) {
    profile.without_sharp = &node;
  }
}

void add_island(Profile& profile, const Island& island, const Fabric& fabric) {
  profile.widest = std::max(profile.widest, island.ranks);
  profile.narrowest = std::min(profile.narrowest, island.ranks);
  if (profile.islands > 1) {
    profile.network_rate = std::min(profile.network_rate, island.nic_rate);
  }
  int gateways = 0;
  for (const Host& host : island.hosts) {
    gateways += std::min(host.subset->gpus, static_cast<int>(host.subset->nics.size()));
    profile.on_nvlink = profile.on_nvlink && host.subset->on_nvlink;
    profile.gpudirect = profile.gpudirect && host.subset->gpudirect;
  }
  profile.gateways = std::min(profile.gateways, gateways);
  const Subset& first = *island.hosts.front().subset;
  if (island.hosts.size() > 1) {
    profile.spans_nodes = true;
    profile.inside_rate = std::min(profile.inside_rate, first.port_rate);
    const PeerSwitchKind& chip = *switch_of(fabric.wiring(first.kind).node(), fabric.cluster().links);
    profile.nvlink_latency = std::max(profile.nvlink_latency, chip.latency);
  } else if (island.ranks > 1) {
    profile.inside_rate = std::min(profile.inside_rate, first.ring_rate);
  }
}

}  // namespace

Profile profile_of(const Placement& placement) {
  const Fabric& fabric = placement.fabric();
  const Cluster& cluster = fabric.cluster();
  constexpr Bandwidth unbounded{std::numeric_limits<double>::infinity()};
  Profile profile{.library = &cluster.library,
                  .ranks = placement.ranks(),
                  .islands = static_cast<int>(placement.islands().size()),
                  .narrowest = placement.ranks(),
                  .gateways = placement.ranks(),
                  .ordered_writes = network_kind(cluster).ordered_writes,
                  .network_sharp = cluster.network.sharp,
                  .inside_rate = unbounded,
                  .network_rate = unbounded};
  int kind = -1;
  for (const Island& island : placement.islands()) {
    if (island.hosts.front().subset->kind != kind) {
      kind = island.hosts.front().subset->kind;
      add_kind(profile, fabric.wiring(kind).node());
    }
    add_island(profile, island, fabric);
  }
  profile.network_latency = *cluster.network.latency + placement.longest_way().latency;
  return profile;
}

}  // namespace fabricsim
