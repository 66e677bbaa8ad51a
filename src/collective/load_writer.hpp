#pragma once

#include <utility>
#include <vector>

#include "collective/placement/placement.hpp"

namespace fabricsim {

/// Bytes that leave and bytes that arrive, for each byte of the phase.
struct Exchange {
  double out = 0;
  double in = 0;
};

/// What to count below a leaf or pod: the ranks that its NICs serve, or their share of each island's network rate.
enum class Measure { ranks, islands };

/// What a group has below one leaf or pod.
struct Tally {
  double total = 0;
  double largest = 0;    ///< that one island has there
  double remote = 0;     ///< each island's part times the ranks outside that island
  double own_pairs = 0;  ///< the squares of the islands' parts
  double in_island = 0;  ///< the part of the island counted last
  const Island* island = nullptr;
};

/// The moves from which algorithms build their load vectors.
class LoadWriter {
 public:
  explicit LoadWriter(Placement& placement);

  /// Appends to `loads` what `write` adds.
  template <class Write>
  void collect(std::vector<LinkLoad>& loads, Write write) {
    loads_ = &loads;
    crossing_ = {};
    write();
    end_crossing();
  }

  Placement& placement() { return placement_; }
  /// What a byte of a point-to-point send weighs on the network, whose small chunks leave gaps.
  double send_weight() const { return send_weight_; }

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
  /// The uplinks between two islands' NICs, which pair up in order.
  void between(const Island& from, const Island& to, double weight);
  /// The whole way from one rank to another.
  void pair(Rank from, Rank to, double weight, double network_weight);

  /// Adds up what the group's NICs serve, by leaf and by pod, and calls `visit(uplink, is_leaf, tally)` for each.
  template <class Visit>
  void for_each_uplink(Measure measure, Visit visit) {
    tally_uplinks(measure);
    const LinkId first_pod = placement_.fabric().pod_uplink(0);
    for (const LinkId uplink : tallied_) {
      Tally& tally = tally_of(uplink);
      visit(uplink, uplink < first_pod, std::exchange(tally, {}));
    }
  }

 private:
  struct Exit {
    int leaf = 0;
    double share = 0;
  };

  /// Flows in a row between the same two leaves, written as one.
  struct Crossing {
    int from = 0;
    int to = 0;
    double weight = 0;
  };

  void end_crossing();
  void list_exits(const Island& island, std::vector<Exit>& exits) const;
  void between_leaves(int from, int to, double weight);
  void between_nvlink_leaves(int from_node, int to_node, Exchange bytes);
  void tally_uplinks(Measure measure);
  void tally(LinkId uplink, const Island& island, double amount);
  Tally& tally_of(LinkId uplink) { return tallies_[(uplink - placement_.fabric().leaf_uplink(0)) / 2]; }

  Placement& placement_;
  double send_weight_ = 1;
  std::vector<LinkLoad>* loads_ = nullptr;
  Crossing crossing_;
  std::vector<Exit> exits_;
  std::vector<Exit> entries_;
  std::vector<Tally> tallies_;
  std::vector<LinkId> tallied_;
};

}  // namespace fabricsim
