#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fabric/network/bundles.hpp"
#include "fabric/node/node_wiring.hpp"

namespace fabricsim {

/// The GPUs that a group has in one node.
struct NodeRanks {
  int node = 0;
  int ranks = 0;
};

/// The NVSwitches that join the nodes of NVLink domains. One level of them never blocks. A larger domain is made of
/// leaves, each with uplinks to a second level.
class NvlinkNetwork {
 public:
  explicit NvlinkNetwork(LinkId first_link = 0) : links_(first_link) {}

  /// Domains come in the order of their nodes.
  void add_domain(int first_node, int end_node, const NodeWiring& wiring, const Cluster& cluster);

  const Bundles& links() const { return links_; }
  std::string link_name(LinkId link) const;
  /// The bundle that leads from the node's switches to the second level, if there is one.
  std::optional<int> bundle_above(int node) const;

  /// From one node to another of its domain: `out` bytes up, and `in` bytes down, which differ if switches reduce.
  void route(int from_node, int to_node, double out, double in, Route& loads) const;
  /// `weight` bytes from each rank to each other. The nodes are of one domain.
  void all_to_all(std::span<const NodeRanks> nodes, double weight, Route& loads) const;

 private:
  Bundles links_;
  std::vector<std::optional<int>> bundles_above_;  ///< by node, up to the last that has one
};

}  // namespace fabricsim
