// All-to-all, counted by cuts: a link that parts m ranks from the other n - m carries m (n - m) messages each way.
// With PXN a message first crosses NVLink to the GPU on its receiver's rail, and so never changes rail in the network.
// Between planes it has no other way.
#include <algorithm>
#include <optional>

#include "collective/algorithms/algorithms.hpp"
#include "collective/planes.hpp"

namespace fabricsim {
namespace {

bool keeps_to_rails(const Placement& placement, Forwarding forwarding) {
  const Fabric& fabric = placement.fabric();
  const bool forwards =
      forwarding == Forwarding::with_pxn ? fabric.cluster().network.pxn : forwarding == Forwarding::always;
  return forwards && fabric.topology().has_rails() && placement.is_aligned() &&
         std::ranges::all_of(placement.hosts(), [](const Host& host) { return host.subset->on_nvlink; });
}

void nvlink_domain_cuts(LoadWriter& writer, const Island& island, double weight) {
  for (const Host& host : island.hosts) {
    writer.add(host, host.subset->ports_out, (island.ranks - 1) * weight);
    writer.add(host, host.subset->ports_in, (island.ranks - 1) * weight);
  }
  writer.all_to_all_inside(island, weight);
}

/// Each NIC sends and receives for the ranks that it serves. On the rail of NIC `rail`, it sends for all of its node's.
std::vector<Endpoint> endpoints_of(const Placement& placement, std::optional<int> rail) {
  const Topology& topology = placement.fabric().topology();
  std::vector<Endpoint> endpoints;
  for (int island = 0; island < std::ssize(placement.islands()); ++island) {
    for (const Host& host : placement.islands()[island].hosts) {
      for (const NicShare& nic : host.subset->own_nics) {
        if (rail.value_or(nic.nic) == nic.nic) {
          endpoints.push_back(
              {topology.access_of({host.node, nic.nic}), island, rail ? host.subset->gpus : nic.share, nic.share});
        }
      }
    }
  }
  return endpoints;
}

void network_cuts(LoadWriter& writer, bool on_rails, double weight) {
  const Placement& placement = writer.placement();
  if (!on_rails) {
    writer.all_to_all_between(endpoints_of(placement, std::nullopt), weight);
    return;
  }
  for (const NicShare& rail : placement.hosts().front().subset->own_nics) {
    writer.all_to_all_between(endpoints_of(placement, rail.nic), weight);
  }
}

}  // namespace

void all_to_all_loads(LoadWriter& writer, double weight, double network_weight, Forwarding forwarding) {
  const Placement& placement = writer.placement();
  const bool changes_plane =
      placement.fabric().has_planes() && placement.islands().size() > 1 && spans_planes(placement);
  const bool has_own_rails = !changes_plane || placement.is_aligned();
  const bool on_rails = changes_plane || keeps_to_rails(placement, forwarding);
  for (const Island& island : placement.islands()) {
    // A GPU that forwards for every island passes on as much for each as it sends itself.
    const double inside = forwarding == Forwarding::always ? weight * placement.ranks() / island.ranks : weight;
    if (island.hosts.size() > 1) {
      nvlink_domain_cuts(writer, island, inside);
    } else {
      writer.add(island.hosts.front(), island.hosts.front().subset->pairs, inside);
    }
    const double remote = has_own_rails ? placement.ranks() - island.ranks : 0;
    for (const Host& host : remote > 0 ? island.hosts : std::span<const Host>()) {
      if (host.subset->own_nics.empty()) {
        placement.throw_no_route(host.first_rank, placement.rank_outside(island));
      }
      writer.add(host, host.subset->own_traffic, remote * network_weight);
      if (on_rails && forwarding != Forwarding::always) {
        writer.add(host, host.subset->pairs, remote / host.subset->gpus * weight);
      }
    }
  }
  if (!has_own_rails) {
    all_to_all_on_common_rails(writer, weight, network_weight);
  } else if (placement.islands().size() > 1) {
    network_cuts(writer, on_rails, network_weight);
  }
}

}  // namespace fabricsim
