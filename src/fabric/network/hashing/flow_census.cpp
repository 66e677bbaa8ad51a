#include "fabric/network/hashing/flow_census.hpp"

#include <algorithm>
#include <cmath>

#include "core/hash.hpp"
#include "fabric/network/hashing/fullest_cable.hpp"

namespace fabricsim {
namespace {

/// So that the order of a sum cannot tell like links apart.
double as_float(double value) { return static_cast<float>(value); }

/// A throw's chance on each cable is that of its route over the cables that work.
Count working_cables(const Bundle& bundle) {
  return std::max<Count>(std::llround(static_cast<double>(bundle.cables) * (1 - bundle.faults.failed)), 1);
}

double cable_capacity(const Bundle& bundle) {
  const double even = bundle.link.capacity.value() * bundle.speed / static_cast<double>(working_cables(bundle));
  return even * (1 - bundle.faults.failed) / (1 - bundle.faults.lost);
}

}  // namespace

void Connections::add(double one) {
  weight += one;
  squares += one * one;
  largest = std::max(largest, one);
}

void FlowCensus::add_flows(const LinkLoad& load, double chance, double connection, double largest, std::uint64_t name) {
  const double flow = connection / cluster_.network.flows_per_nic;
  Moments& moments = links_[load.link];
  moments.load += load.weight;
  moments.squares += load.weight * flow;
  moments.likelihoods += load.weight * flow * chance;
  moments.largest = std::max(moments.largest, largest * chance);
  moments.flows += name;
}

void FlowCensus::add(Access from, Access to, const Connections& connections, const Route& route) {
  const std::uint64_t name = hash_with(hash_with(0, from), to);
  for (const LinkLoad& load : route) {
    add_flows(load, load.weight / connections.weight, connections.squares / connections.weight, connections.largest,
              name);
  }
}

void FlowCensus::add_evenly(const Route& loads, double connection) {
  for (const LinkLoad& load : loads) {
    if (load.weight > 0) {
      add_flows(load, 1, connection, connection, hash_with(1, load.link));
    }
  }
}

double FlowCensus::crowding() const {
  double even = 0;  // in seconds for each byte, as are all loads here
  double alone = 0;
  std::uint64_t all_flows = 0;
  std::map<std::pair<std::uint64_t, Throw>, Count> cables;  // that the same flows may land on
  for (const auto& [link, moments] : links_) {
    const Bundle& bundle = topology_.links().at_link(link);
    if (bundle.speed <= 0) {
      continue;
    }
    // Flows of unlike weights stand as the equal ones that have their mean and variance.
    const double chance = moments.likelihoods / moments.squares;
    const Count flows = std::max<Count>(std::llround(moments.load * moments.load / moments.likelihoods), 1);
    const double step = moments.load / (chance * static_cast<double>(flows)) / cable_capacity(bundle);
    const Count working = working_cables(bundle);
    const Throw thrown{flows, as_float(chance / static_cast<double>(working)), working, as_float(step)};
    cables[{moments.flows, thrown}] += working;
    if (const Count slow = std::llround(std::ceil(bundle.faults.slow * static_cast<double>(bundle.cables) - 1e-9));
        slow > 0) {
      cables[{moments.flows, {flows, thrown.chance, slow, as_float(step / bundle.faults.slowest)}}] = slow;
    }
    even = std::max(even, moments.load / (bundle.link.capacity.value() * bundle.speed));
    alone = std::max(alone, moments.largest / cable_capacity(bundle));
  }
  std::map<Throw, Count> throws;
  for (const auto& [flows, count] : cables) {
    // Past as many as a flow can choose among, cables with the same flows lie further along the same paths.
    Throw thrown = flows.second;
    thrown.cables = std::min(count, std::max<Count>(thrown.cables, std::llround(1 / thrown.chance)));
    ++throws[thrown];
    all_flows += flows.first;
  }
  const FullestCable fullest(throws);
  std::optional<double> luck = cluster_.luck;
  if (!luck && cluster_.seed) {
    luck = std::ldexp(static_cast<double>(hash_with(hash_with(0, *cluster_.seed), all_flows)), -64);
  }
  const double load = luck ? fullest.quantile(*luck) : fullest.mean();
  // A cable that is no fuller than one connection would make it holds nothing up, since the NIC is no faster.
  return load > alone * (1 + 1e-6) && load > even * (1 + 1e-6) ? as_float(load / even) : 1;
}

}  // namespace fabricsim
