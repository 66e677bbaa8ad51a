#include "collective/planes.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>

namespace fabricsim {
namespace {

/// The group's own rails that every host can use; failing those, any that every host can.
std::vector<int> common_rails(const Placement& placement) {
  std::set<int> own;
  std::set<const NicAssignment*> assignments;
  for (const Host& host : placement.hosts()) {
    assignments.insert(&placement.nics_of(host.node));
    for (const NicShare& nic : host.subset->own_nics) {
      own.insert(nic.nic);
    }
  }
  std::map<int, std::set<const NicAssignment*>> users;
  for (const NicAssignment* assignment : assignments) {
    for (const std::vector<int>& nics : *assignment) {
      for (const int nic : nics) {
        users[nic].insert(assignment);
      }
    }
  }
  std::array<std::vector<int>, 2> rails;
  for (const auto& [nic, its_users] : users) {
    if (its_users.size() == assignments.size()) {
      rails.at(own.contains(nic) ? 0 : 1).push_back(nic);
    }
  }
  if (rails[0].empty() && rails[1].empty()) {
    throw InputError("cluster.degraded", "the nodes of an all-to-all have no rail left in common; leave one out");
  }
  return rails[0].empty() ? rails[1] : rails[0];
}

/// The rails on which a GPU receives: its own, or else all.
std::vector<int> rails_into(const std::vector<int>& own, const std::vector<int>& rails) {
  std::vector<int> found;
  std::ranges::set_intersection(own, rails, std::back_inserter(found));
  return found.empty() ? rails : found;
}

/// What a GPU sends to the other islands on each rail, and what it gets from them in all.
void write_gpu(LoadWriter& writer, const Host& host, int gpu, const std::map<int, double>& sent, double received,
               const std::vector<int>& rails, double inside_weight) {
  const Placement& placement = writer.placement();
  const NodeWiring& wiring = placement.fabric().wiring(host.subset->kind);
  const auto gate_gpu = [&](int rail) { return gate_of(placement, {host.node, rail}, gpu).value_or(Gate{}).gpu; };
  for (const auto& [rail, weight] : sent) {
    const int gate = gate_gpu(rail);
    writer.add(host, wiring.route_to_nic(gate, rail), weight);
    writer.add(host, gate == gpu ? Route{} : wiring.relayed_route(gpu, gate), weight * inside_weight);
  }
  const std::vector<int> inward = rails_into(placement.nics_of(host.node)[gpu], rails);
  for (const int rail : inward) {
    const int gate = gate_gpu(rail);
    const double weight = received / static_cast<double>(inward.size());
    writer.add(host, wiring.route_from_nic(rail, gate), weight);
    writer.add(host, gate == gpu ? Route{} : wiring.relayed_route(gate, gpu), weight * inside_weight);
  }
}

}  // namespace

std::optional<Gate> gate_of(const Placement& placement, Nic nic, int gpu) {
  const NicAssignment& nics = placement.nics_of(nic.node);
  for (int turn = 0; turn < std::ssize(nics); ++turn) {
    if (const int user = (gpu + turn) % static_cast<int>(nics.size()); std::ranges::count(nics[user], nic.index) > 0) {
      return Gate{user, nic.index};
    }
  }
  return std::nullopt;
}

bool spans_planes(const Placement& placement) {
  const Topology& topology = placement.fabric().topology();
  std::optional<int> first;
  for (const Host& host : placement.hosts()) {
    for (const NicShare& nic : host.subset->own_nics) {
      if (first = first.value_or(topology.plane_of(nic.nic)); first != topology.plane_of(nic.nic)) {
        return true;
      }
    }
  }
  return false;
}

void all_to_all_on_common_rails(LoadWriter& writer, double weight, double network_weight) {
  const Placement& placement = writer.placement();
  const Fabric& fabric = placement.fabric();
  const std::vector<int> rails = common_rails(placement);
  std::map<int, std::vector<int>> gpus_of;
  for (const Rank rank : placement.group()) {
    gpus_of[fabric.node_of(rank)].push_back(rank - fabric.place(fabric.node_of(rank)).first_rank);
  }
  std::map<int, std::vector<Endpoint>> endpoints;
  std::map<int, double> receivers;  // on each rail
  std::vector<std::map<int, double>> own_receivers(placement.islands().size());
  for (int island = 0; island < std::ssize(own_receivers); ++island) {
    for (const Host& host : placement.islands()[island].hosts) {
      for (const int rail : rails) {
        endpoints[rail].push_back({fabric.topology().access_of({host.node, rail}), island, 1.0 * host.subset->gpus});
      }
      for (const int gpu : gpus_of[host.node]) {
        const std::vector<int> inward = rails_into(placement.nics_of(host.node)[gpu], rails);
        for (const int rail : inward) {
          const double share = 1 / static_cast<double>(inward.size());
          endpoints[rail].back().receives += share;
          own_receivers[island][rail] += share;
          receivers[rail] += share;
        }
      }
    }
  }
  for (std::size_t index = 0; index < own_receivers.size(); ++index) {
    const Island& island = placement.islands()[index];
    std::map<int, double> sent;
    for (const int rail : rails) {
      sent[rail] = (receivers[rail] - own_receivers[index][rail]) * network_weight;
    }
    for (const Host& host : island.hosts) {
      for (const int gpu : gpus_of[host.node]) {
        write_gpu(writer, host, gpu, sent, (placement.ranks() - island.ranks) * network_weight, rails,
                  weight / network_weight);
      }
    }
  }
  for (const auto& [rail, on_rail] : endpoints) {
    writer.all_to_all_between(on_rail, network_weight);
  }
}

}  // namespace fabricsim
