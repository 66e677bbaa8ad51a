#pragma once

#include <map>
#include <numeric>

#include "collective/traffic_planner.hpp"
#include "support/fabrics.hpp"

namespace fabricsim {

inline std::vector<Rank> first_ranks(int count) {
  std::vector<Rank> ranks(count);
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

/// One collective with the fabric to itself. No ranks stands for all.
inline Seconds lone_time_on(const std::string& cluster, const Collective& collective, std::vector<Rank> ranks = {}) {
  const Fabric fabric = fabric_from(cluster);
  ranks = ranks.empty() ? first_ranks(fabric.rank_count()) : ranks;
  TrafficPlanner planner(fabric);
  return planner.lone_time(ranks, planner.traffic(ranks, collective));
}

/// In GB/s, over all ranks.
inline double bus_bandwidth_on(const std::string& cluster, const Collective& collective) {
  const double factor = bus_factor(collective.operation, fabric_from(cluster).rank_count());
  return in_gb_per_s(collective.size * factor / lone_time_on(cluster, collective));
}

/// The bytes that each link carries.
inline std::map<LinkId, double> link_bytes(TrafficPlanner& planner, Group group, const Traffic& traffic) {
  std::map<LinkId, double> bytes;
  for (const Phase& phase : traffic.phases) {
    std::vector<LinkLoad> loads;
    planner.add_bytes(group, phase.pattern, loads);
    for (const LinkLoad& load : loads) {
      bytes[load.link] += load.weight * phase.bytes.value();
    }
  }
  return bytes;
}

}  // namespace fabricsim
