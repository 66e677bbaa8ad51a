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

Bandwidth line_rate_of(const Subset& subset, const NodeWiring& wiring) {
  const Bandwidth gpu_link = wiring.links()[wiring.pcie().up(wiring.pcie().gpu(0))].link.line_rate;
  return std::min(static_cast<double>(subset.nics.size()) * *wiring.node().nic_speed, subset.gpus * gpu_link);
}

void add_island(Profile& profile, const Island& island, const Fabric& fabric) {
  profile.widest = std::max(profile.widest, island.ranks);
  profile.narrowest = std::min(profile.narrowest, island.ranks);
  int gateways = 0;
  Bandwidth line_rate;
  for (const Host& host : island.hosts) {
    const NodeWiring& wiring = fabric.wiring(host.subset->kind);
    line_rate += line_rate_of(*host.subset, wiring);
    profile.is_staged = profile.is_staged || (!host.subset->on_nvlink && wiring.is_staged(host.subset->ring));
    gateways += std::min(host.subset->gpus, static_cast<int>(host.subset->nics.size()));
    profile.on_nvlink = profile.on_nvlink && host.subset->on_nvlink;
    profile.gpudirect = profile.gpudirect && host.subset->gpudirect;
  }
  if (profile.islands > 1) {
    profile.network_rate = std::min(profile.network_rate, island.nic_rate);
    profile.line_rate = std::min(profile.line_rate, line_rate);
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

SiteProfile site_profile(const Placement& placement) {
  const std::vector<SitePart>& parts = placement.sites();
  SiteProfile sites{.count = static_cast<int>(parts.size()), .fewest_ranks = placement.ranks()};
  for (const SitePart& part : parts) {
    sites.most_ranks = std::max(sites.most_ranks, part.ranks);
    sites.fewest_ranks = std::min(sites.fewest_ranks, part.ranks);
    sites.most_islands = std::max(sites.most_islands, static_cast<int>(part.islands.size()));
  }
  if (const std::optional<Sites>& described = placement.fabric().cluster().sites; described && sites.count > 1) {
    sites.described = &*described;
  }
  return sites;
}

}  // namespace

Profile profile_of(const Placement& placement) {
  const Fabric& fabric = placement.fabric();
  const Cluster& cluster = fabric.cluster();
  constexpr Bandwidth unbounded{std::numeric_limits<double>::infinity()};
  Profile profile{.library = &cluster.library,
                  .transport = &network_kind(cluster),
                  .ranks = placement.ranks(),
                  .nodes = static_cast<int>(placement.hosts().size()),
                  .islands = static_cast<int>(placement.islands().size()),
                  .narrowest = placement.ranks(),
                  .gateways = placement.ranks(),
                  .sites = site_profile(placement),
                  .network_sharp = cluster.network.sharp,
                  .inside_rate = unbounded,
                  .network_rate = unbounded,
                  .line_rate = unbounded,
                  .thread_rate = socket_rate(cluster)};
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
