#pragma once

#include <optional>
#include <vector>

#include "fabric/node/pcie_tree.hpp"

namespace fabricsim {

/// The NICs that each GPU sends through.
using NicAssignment = std::vector<std::vector<int>>;

/// The links and routes inside one kind of node. GPUs, NICs and links count from the node's first.
class NodeWiring {
 public:
  /// The node and the cluster have their defaults.
  NodeWiring(const Node& node, const Cluster& cluster);

  const Node& node() const { return node_; }
  int gpus() const { return node_.gpus; }
  int nics() const { return *node_.nics; }
  const std::vector<NodeLink>& links() const { return links_; }
  const PcieTree& pcie() const { return pcie_; }

  bool has_switch() const { return node_.interconnect == Interconnect::nvswitch; }
  /// A GPU's links to and from its NVSwitches. Only where `has_switch`.
  LinkId port_out(int gpu) const { return first_port_ + 2 * gpu; }
  LinkId port_in(int gpu) const { return port_out(gpu) + 1; }
  /// The NVLinks that join two GPUs directly, or each to a switch.
  int nvlinks(int a, int b) const;
  /// The links that carry a GPU's NVLink traffic.
  std::vector<LinkId> nvlinks_of(int gpu) const;

  LinkId nic_out(int nic) const { return pcie_.down(pcie_.nic(nic)); }
  LinkId nic_in(int nic) const { return pcie_.up(pcie_.nic(nic)); }

  /// Over NVLink where the two are linked, else over PCIe: peer to peer, or staged through host memory.
  Route peer_route(int from, int to) const;
  /// As `peer_route`, but through the NVLinks of the neighbours that the two have in common, if any.
  Route relayed_route(int from, int to) const;

  /// Direct where GPUDirect reaches, else staged through host memory.
  Route route_to_nic(int gpu, int nic) const;
  Route route_from_nic(int nic, int gpu) const;
  bool has_gpudirect(int gpu, int nic) const;
  /// Whether CPU threads carry each GPU's network traffic, in both directions.
  bool has_sockets() const { return first_thread_.has_value(); }
  /// Whether a route between GPUs passes through host memory.
  bool is_staged(const Route& route) const;

  Route route_to_host(int gpu) const;
  Route route_from_host(int gpu) const;

  /// Deals each GPU its share of the nearest NICs that work.
  NicAssignment assign_nics(const std::vector<bool>& failed) const;

 private:
  void add_host_links(const Cluster& cluster);
  Route with_thread(Route route, int gpu) const;
  void add_nvlinks(const Cluster& cluster);
  Route pcie_peer_route(int from, int to) const;
  std::vector<int> relays(int from, int to) const;
  void mark_links_that_cannot_fill();

  Node node_;
  std::vector<NodeLink> links_;
  PcieTree pcie_;
  NvlinkMatrix matrix_;
  std::vector<std::vector<LinkId>> direct_;
  LinkId first_port_ = 0;
  LinkId first_staging_ = 0;
  std::optional<LinkId> first_thread_;
  bool gpudirect_ = true;
  double peer_weight_ = 1;
};

}  // namespace fabricsim
