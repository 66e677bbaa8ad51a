#pragma once

#include <string>
#include <vector>

#include "fabric/cluster.hpp"

// The wirings that a search for a network chooses among. docs/design.md lists them.
namespace fabricsim {

/// A wiring, whatever the nodes and their NICs.
struct NetworkShape {
  NetworkTopology topology = NetworkTopology::rail_optimized;
  int planes = 1;
  int leaf_taper = 1;
  int spine_taper = 1;
  int core_taper = 1;

  /// Of two in one family. If the other cannot be built, or has a taper with no level to thin, so it is with this.
  bool is_as_thin_as(const NetworkShape& other) const {
    return spine_taper >= other.spine_taper && core_taper >= other.core_taper;
  }
  /// What follows its name in a report: ", 2 planes, leaves 3:1".
  std::string description() const;
};

/// One switch of any size, than which no network is faster.
inline constexpr NetworkShape ideal_shape{NetworkTopology::single_switch};

/// Shapes that differ only above their leaves, the widest first.
using ShapeFamily = std::vector<NetworkShape>;

/// Those that the owner of this network could buy in its place.
std::vector<NetworkTopology> topologies_on_offer(const Network& own);

/// For nodes with so many NICs, whether they can be built or not. Empty for a topology that only a user can write.
std::vector<ShapeFamily> shape_families(NetworkTopology topology, int nics);

/// The cluster's network, wired anew from the usual switches of its NICs' speed. The ports that a taper frees take more
/// nodes. Its kind, routing and other settings stay. Throws an InputError if the shape does not suit the nodes.
Network network_of_shape(Cluster cluster, const NetworkShape& shape);

}  // namespace fabricsim
