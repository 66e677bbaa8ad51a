#pragma once

#include "fabric/network/topologies/tiers/tiered_network.hpp"

namespace fabricsim {

/// Tiers whose leaves hang from spines, pod by pod: a fat tree, or a dragonfly+. Where two levels are enough, each
/// plane is one pod.
class LeafSpine : public TieredNetwork {
 public:
  std::vector<std::string> cautions() const override;

 protected:
  LeafSpine(const Cluster& cluster, LinkId first_link);

  /// The uplinks that a switch above the leaves takes.
  Count radix() const { return radix_; }
  /// The blocks whose leaves take half of each spine's ports.
  Count usual_pod_blocks() const;
  /// The cables that end on the switches just above a tier, for each of its holders.
  std::vector<Count> ports_above(std::size_t tier) const;
  void add_upper_switches(Inventory& parts, SwitchLevel level, Count switches, Count ports) const;
  /// With their cables, and the NICs'.
  void add_leaves_and_spines(Inventory& parts) const;
  /// Once the tiers are built.
  void degrade(const Cluster& cluster);

 private:
  Count spines_for(Count ports) const;

  Count radix_ = 0;
};

}  // namespace fabricsim
