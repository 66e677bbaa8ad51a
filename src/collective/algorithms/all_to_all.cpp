// All-to-all, counted by cuts: a link that parts m ranks from the other n - m carries m (n - m) messages each way.
// With PXN a message first crosses NVLink to the GPU on its receiver's rail, and so never changes rail in the network.
#include <algorithm>

#include "collective/algorithms/algorithms.hpp"

namespace fabricsim {
namespace {

bool keeps_to_rails(const Placement& placement) {
  const Fabric& fabric = placement.fabric();
  return fabric.cluster().network.pxn && fabric.network().rails() > 1 && placement.is_aligned() &&
         std::ranges::all_of(placement.hosts(), [](const Host& host) { return host.subset->on_nvlink; });
}

void nvlink_domain_cuts(LoadWriter& writer, const Island& island, double weight) {
  const Fabric& fabric = writer.placement().fabric();
  double below = 0;
  for (std::size_t index = 0; index < island.hosts.size(); ++index) {
    const Host& host = island.hosts[index];
    writer.add(host, host.subset->ports_out, (island.ranks - 1) * weight);
    writer.add(host, host.subset->ports_in, (island.ranks - 1) * weight);
    below += host.subset->gpus;
    const int leaf = fabric.place(host.node).nvlink_leaf;
    if (index + 1 == island.hosts.size() || fabric.place(island.hosts[index + 1].node).nvlink_leaf != leaf) {
      const double crossing = below * (island.ranks - below) * weight;
      writer.add(fabric.nvlink_leaf_uplink(leaf), crossing);
      writer.add(fabric.nvlink_leaf_uplink(leaf) + 1, crossing);
      below = 0;
    }
  }
}

void network_cuts(LoadWriter& writer, bool on_rails, double weight) {
  const Placement& placement = writer.placement();
  const Fabric& fabric = placement.fabric();
  const Subset& first = *placement.hosts().front().subset;
  writer.for_each_uplink(Measure::ranks, [&](LinkId uplink, bool is_leaf, const Tally& below) {
    // On rails, a NIC sends for all of its node's GPUs, but only to the ranks of its own rail.
    double gathered = 1;
    if (on_rails && is_leaf) {
      const int rail = (uplink - fabric.leaf_uplink(0)) / 2 % fabric.network().rails();
      gathered = first.gpus / std::ranges::find(first.own_nics, rail, &NicShare::nic)->share;
    }
    const double leaving = below.remote - gathered * (below.total * below.total - below.own_pairs);
    if (leaving > 1e-9 * below.remote) {
      writer.add(uplink, leaving * weight);
      writer.add(uplink + 1, leaving * weight);
    }
  });
}

}  // namespace

void all_to_all_loads(LoadWriter& writer, double weight, double network_weight) {
  const Placement& placement = writer.placement();
  const bool on_rails = keeps_to_rails(placement);
  for (const Island& island : placement.islands()) {
    if (island.hosts.size() > 1) {
      nvlink_domain_cuts(writer, island, weight);
    } else {
      writer.add(island.hosts.front(), island.hosts.front().subset->pairs, weight);
    }
    const double remote = placement.ranks() - island.ranks;
    for (const Host& host : remote > 0 ? island.hosts : std::span<const Host>()) {
      if (host.subset->own_nics.empty()) {
        placement.throw_no_route(host.first_rank, placement.rank_outside(island));
      }
      writer.add(host, host.subset->own_traffic, remote * network_weight);
      if (on_rails) {
        writer.add(host, host.subset->pairs, remote / host.subset->gpus * weight);
      }
    }
  }
  if (placement.islands().size() > 1) {
    network_cuts(writer, on_rails, network_weight);
  }
}

}  // namespace fabricsim
