#pragma once

#include <string>
#include <vector>

#include "fabric/cluster.hpp"

namespace fabricsim {

/// Parallel cables between a switch and something else.
struct Cabling {
  Bandwidth speed;  ///< of each
  Count count = 1;
  Seconds latency;

  Bandwidth rate() const { return speed * static_cast<double>(count); }
};

/// `cluster.network.links` with its names resolved.
struct WrittenGraph {
  struct Switch {
    std::string name;  ///< empty for the middle of a cable between two NICs
    bool holds_nics = false;
    double speed = 1;  ///< of its links to other switches
  };
  struct Trunk {
    int from = 0;
    int to = 0;
    Cabling cables;
  };
  struct Plug {
    int to = 0;  ///< a switch
    Cabling cables;
    int line = 0;  ///< its place in the list
  };
  struct WrittenNic {
    int node = 0;
    int index = 0;
    Bandwidth speed;
    std::vector<Plug> plugs;
    bool works = false;  ///< it reaches its like in the other nodes, with failed switches gone
  };

  /// Throws an InputError that names the link for an unknown NIC, a link to itself, or a node that is cut off.
  explicit WrittenGraph(const Cluster& cluster);

  std::vector<Switch> switches;  ///< in the order of their first mention
  std::vector<Trunk> trunks;
  std::vector<WrittenNic> nics;  ///< node by node
  std::vector<int> first_nics;   ///< of each node, and then their count
  std::vector<int> planes;       ///< by a NIC's number in its node
  int main_plane = 0;            ///< the one that most nodes are on
};

/// Sets `planes`, `main_plane` and each NIC's `works`. With `is_whole` it ignores failures, and throws if a NIC that
/// has a cable does not work, or no plane joins all nodes.
void find_planes(WrittenGraph& graph, bool is_whole);

}  // namespace fabricsim
