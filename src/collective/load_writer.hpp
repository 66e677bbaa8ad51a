#pragma once

#include <span>
#include <vector>

#include "collective/placement/placement.hpp"
#include "fabric/network/hashing/flow_census.hpp"

namespace fabricsim {

/// Bytes that leave and bytes that arrive, for each byte of the phase.
struct Exchange {
  double out = 0;
  double in = 0;
};

struct Gate;

/// The moves from which algorithms build their load vectors.
class LoadWriter {
 public:
  explicit LoadWriter(Placement& placement);

  /// Appends to `loads` what `write` adds, and counts its flows if there is a census.
  template <class Write>
  void collect(std::vector<LinkLoad>& loads, Write write, FlowCensus* census = nullptr) {
    const std::size_t first_load = loads.size();
    loads_ = &loads;
    census_ = census;
    crossing_ = {};
    routed_.clear();
    taken_back_.clear();
    write();
    end_crossing();
    if (!taken_back_.empty()) {
      take_back(first_load);
    }
  }

  Placement& placement() { return placement_; }
  /// What a byte of a point-to-point send weighs on the network. Its small chunks leave gaps, which hold the links
  /// and carry nothing, and the more so the more islands a NIC talks to at once.
  double send_weight(int peer_islands = 1) const;
  /// Leaves those gaps out from now on, or counts them again.
  void count_only_bytes(bool only_bytes) { only_bytes_ = only_bytes; }

  /// The same, where every island sends to every other.
  double all_to_all_weight() const { return send_weight(static_cast<int>(placement_.islands().size()) - 1); }

  void add(LinkId link, double weight);
  void add(const Host& host, const Route& route, double weight);

  /// Each rank of the island sends to the next.
  void ring_inside(const Island& island, double weight);
  /// As `ring_inside`, with the last edge of each ring going out through a NIC.
  void ring_leaving(const Island& island);
  /// Each rank of the island exchanges with the NVSwitch.
  void through_switch(const Island& island, Exchange bytes);
  /// The island exchanges with the network, over all its NICs.
  void through_nics(const Island& island, Exchange bytes);
  /// The network between two islands' NICs, which pair up in order.
  void between(const Island& from, const Island& to, double weight);
  /// The network from each island to the next, and from the last to the first.
  void around(double weight) { around(placement_.islands(), weight); }
  void around(std::span<const Island> islands, double weight);
  /// The whole way from one rank to another.
  void pair(Rank from, Rank to, double weight, double network_weight);

  /// The NVSwitches between the island's nodes, when each of its ranks sends to each other.
  void all_to_all_inside(const Island& island, double weight);
  /// The network's part of Topology::all_to_all.
  void all_to_all_between(std::span<const Endpoint> endpoints, double weight);
  /// Where switches that reduce would merge the islands' streams. Each island sends 1, over all its NICs.
  std::vector<Cut> cuts() const;

 private:
  struct Exit {
    Nic nic;
    double share = 0;
    int gpu = 0;  ///< the group's first in that node
  };

  /// Flows in a row between the same two accesses, written as one.
  struct Crossing {
    Access from = 0;
    Access to = 0;
    Connections connections;
  };

  void list_exits(const Island& island, std::vector<Exit>& exits) const;
  void connect(Nic from, Nic to, double weight);
  void end_crossing();
  /// Pairs off what it can of `exits_` and `entries_` without a change of plane.
  void connect_within_planes(double weight);
  void connect_across_planes(const Exit& from, const Exit& to, double weight);
  /// The algorithm has loaded the way to the NIC that it planned on. That load goes to the gate's NIC.
  void move_to_gate(const Exit& planned, Gate gate, bool is_outward, double weight);
  void take_back(std::size_t first_load);
  void between_nodes_of_domain(int from_node, int to_node, Exchange bytes);
  /// Adds what the fabric has written into `routed_`, and empties that.
  void add_routed();

  Placement& placement_;
  const Topology& topology_;
  const NetworkKind& transport_;
  bool only_bytes_ = false;
  std::vector<LinkLoad>* loads_ = nullptr;
  Crossing crossing_;
  Route routed_;
  Route taken_back_;
  FlowCensus* census_ = nullptr;
  std::vector<Exit> exits_;
  std::vector<Exit> entries_;
};

}  // namespace fabricsim
