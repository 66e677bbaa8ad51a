#pragma once

#include <cstdint>
#include <unordered_map>

#include "fabric/network/topology.hpp"

namespace fabricsim {

/// Connections between NICs that take one route.
struct Connections {
  double weight = 0;   ///< of all
  double squares = 0;  ///< of each one's weight
  double largest = 0;

  void add(double one);
};

/// Counts the flows that run at once on a hashed network, to find what their collisions cost.
///
/// Each flow is thrown onto one of its bundle's cables, and followed down from there: two bundles that carry the same
/// flows see the same collisions. Traffic in lockstep waits for the fullest cable of all, so one factor on its weights
/// says it all, and parts no links that were alike.
class FlowCensus {
 public:
  /// The cluster has its defaults. Both must outlive the census.
  FlowCensus(const Topology& topology, const Cluster& cluster) : topology_(topology), cluster_(cluster) {}

  /// `route` is what the topology gave for all of their weight.
  void add(Access from, Access to, const Connections& connections, const Route& route);
  /// The loads of an all-to-all, whose connections each have this weight.
  void add_evenly(const Route& loads, double connection);

  /// How many times longer the fullest cable takes than the fullest bundle would if its flows were spread evenly:
  /// the mean over draws, or that of the draw which the cluster's `luck` or `seed` picks.
  double crowding() const;

 private:
  /// Sums over the flows that may cross a link, each of weight w with the chance p.
  struct Moments {
    double load = 0;          ///< w p
    double squares = 0;       ///< w w p
    double likelihoods = 0;   ///< w w p p
    double largest = 0;       ///< the most that one connection adds to `load`
    std::uint64_t flows = 0;  ///< equal for links with the same flows
  };

  void add_flows(const LinkLoad& load, double chance, double connection, double largest, std::uint64_t name);

  const Topology& topology_;
  const Cluster& cluster_;
  std::unordered_map<LinkId, Moments> links_;
};

}  // namespace fabricsim
