#pragma once

#include <vector>

#include "fabric/cluster.hpp"
#include "fabric/link.hpp"

namespace fabricsim {

/// The uplinks of one leaf or pod: a bundle in each direction.
struct Uplinks {
  Link link;
  Count nics = 0;    ///< below it
  Count cables = 0;  ///< in the bundle
};

/// The switches that join the NICs. Leaves stand in pods (a dragonfly's groups), and above the pods nothing blocks.
///
///              core                   rail-optimized: NIC r of `nodes_per_leaf` nodes share a leaf
///         pod        pod              otherwise:      all the NICs of `nodes_per_leaf` nodes do
///      leaf leaf  leaf leaf
class SwitchNetwork {
 public:
  /// The cluster has its defaults.
  explicit SwitchNetwork(const Cluster& cluster);

  /// Nodes of one block share their leaves.
  int block_of(int node) const { return node / nodes_per_leaf_; }
  int leaf_of(int node, int nic) const { return block_of(node) * rails_ + (rails_ > 1 ? nic : 0); }
  int pod_of_leaf(int leaf) const { return leaf / leaves_per_pod_; }
  int rails() const { return rails_; }

  const std::vector<Uplinks>& leaves() const { return leaves_; }
  /// Empty where two levels of switches are enough.
  const std::vector<Uplinks>& pods() const { return pods_; }

  bool is_dragonfly() const { return is_dragonfly_; }
  /// Levels of switches in a fat tree.
  int levels() const { return levels_; }
  /// Switches on the way between two leaves.
  int switches_between(int leaf, int other) const;
  /// Times that a byte between two given pods crosses a pod's uplinks. A dragonfly detours through other groups.
  double detour() const { return detour_; }

 private:
  void add_leaves(const Cluster& cluster);
  void add_pods(const Cluster& cluster);

  int nodes_per_leaf_ = 1;
  int rails_ = 1;
  int leaves_per_pod_ = 1;
  int levels_ = 1;
  bool is_dragonfly_ = false;
  double detour_ = 1;
  std::vector<Uplinks> leaves_;
  std::vector<Uplinks> pods_;
};

}  // namespace fabricsim
