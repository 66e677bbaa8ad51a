#pragma once

#include "fabric/cluster.hpp"

namespace fabricsim {

/// How the NICs of a block of `nodes_per_leaf` nodes are dealt to its leaves. NIC n is on rail n modulo the rails, and
/// each port of a rail has a leaf. Planes part the rails, then the ports.
struct LeafLayout {
  /// Of a cluster whose nodes and `switch_ports` have their defaults. Throws if its planes and ports disagree.
  explicit LeafLayout(const Cluster& cluster);

  int nics = 1;  ///< of the node with most
  int rails = 1;
  int ports = 1;        ///< of each NIC
  int rail_planes = 1;  ///< sets of rails that no switch joins
  int port_planes = 1;  ///< 1, or `ports`
  int switch_ports = 0;
  Bandwidth nic_speed;  ///< the fastest, which is that of a switch's port
  Bandwidth uplink_speed;

  int leaves() const { return rails * ports; }
  int planes() const { return rail_planes * port_planes; }
  /// Of a leaf of any block.
  int plane_of(int leaf) const { return leaf / ports % rail_planes * port_planes + leaf % port_planes; }

  /// The NICs' ports that one node has on a leaf, at the most.
  int ports_of_node() const { return static_cast<int>(ceil_div(nics, rails)); }
  /// The nodes that take this share of a leaf's ports; at least one.
  int nodes_on(double share) const;
  Count uplinks_for(Count nic_ports, double taper) const;
  /// The ports of a switch that these take.
  double ports_taken(Count nic_ports, Count uplinks) const;
  /// The most nodes that a leaf holds beside its uplinks.
  int most_nodes(double taper) const;
};

/// Gives NICs this share of a leaf's ports unless `nodes_per_leaf` is given, and checks that pods hold whole leaves.
void fill_leaves(Cluster& cluster, double share);

}  // namespace fabricsim
