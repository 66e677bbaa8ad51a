#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "fabric/cluster.hpp"
#include "fabric/link.hpp"
#include "fabric/network/nvlink_network.hpp"
#include "fabric/network/topology.hpp"
#include "fabric/node/node_wiring.hpp"

namespace fabricsim {

/// One kind of node with one set of working NICs.
struct NodeVariant {
  int kind = 0;
  NicAssignment nics;
};

/// Where a node stands in the fabric.
struct NodePlace {
  int kind = 0;  ///< its group in the cluster
  Rank first_rank = 0;
  LinkId first_link = 0;
  int first_nic = 0;
  int domain = 0;  ///< the first node of its NVLink domain
  int site = 0;
  int variant = 0;
  int far_variant = 0;  ///< also without the NICs that a failed switch has cut off
};

/// A cluster's devices, directed links and routes. Never changes once built, so threads may share one.
class Fabric {
 public:
  explicit Fabric(const Cluster& cluster);

  /// With its defaults filled in.
  const Cluster& cluster() const { return cluster_; }

  int rank_count() const { return static_cast<int>(node_of_rank_.size()); }
  int node_count() const { return static_cast<int>(places_.size()); }
  int node_of(Rank rank) const { return node_of_rank_[rank]; }
  /// Equal for ranks of one node or one NVLink domain.
  int domain_of(Rank rank) const { return places_[node_of(rank)].domain; }

  /// The GPUs of the cluster's groups of nodes, one entry for each.
  const std::vector<Gpu>& gpu_kinds() const { return gpu_kinds_; }
  int gpu_kind(Rank rank) const { return places_[node_of(rank)].kind; }
  /// The fraction of full speed at which the rank computes: 0 if it has failed.
  double speed(Rank rank) const { return gpu_speeds_.empty() ? 1 : gpu_speeds_[rank]; }
  /// Throws an InputError if the rank's GPU has failed.
  void require_working(Rank rank) const;

  int link_count() const { return topology_->links().end_link(); }
  /// What the link carries of payload.
  Bandwidth capacity(LinkId link) const;
  /// False where other links always fill first, as the NICs do below untapered uplinks. The engine drops such links.
  bool can_fill(LinkId link) const;
  /// "NVLink", "NIC", "leaf uplinks", ...
  std::string link_kind(LinkId link) const { return std::string(name_of(healthy_link(link).kind)); }
  /// "node 3 GPU 2 -> NVSwitch"
  std::string link_name(LinkId link) const;
  /// The link as it would be with no part degraded.
  const Link& healthy_link(LinkId link) const;
  bool is_inside_node(LinkId link) const { return link < node_links_; }
  /// Whether it is one of the topology's, between two switches of the network.
  bool is_in_network(LinkId link) const { return link >= topology_->links().first_link(); }
  /// Of a link inside a node.
  int node_of_link(LinkId link) const { return find_in_node(link).node; }
  /// Of a NIC that is counted over the whole cluster.
  int node_of_nic(int nic) const;
  /// To and from the network.
  Duplex nic_links(Nic nic) const;

  const NodePlace& place(int node) const { return places_[node]; }
  const NodeWiring& wiring(int kind) const { return wirings_[kind]; }
  const std::vector<NodeVariant>& variants() const { return variants_; }
  const NvlinkNetwork& nvlink_network() const { return nvlink_network_; }
  const Topology& topology() const { return *topology_; }
  int nic_count() const { return nic_count_; }
  /// Whether there are NICs, and other nodes for them to reach.
  bool has_network() const { return node_count() > 1 && nic_count_ > 0; }
  /// Whether some NICs of a node have no route to some of another's.
  bool has_planes() const { return has_planes_; }
  /// Whether flows may collide on a cable that others leave free.
  bool is_hashed() const { return is_hashed_; }
  bool has_failed_switch() const { return has_failed_switch_; }

 private:
  struct LinkInNode {
    int node = 0;
    const NodeLink* link = nullptr;
  };

  void add_nodes(const NodeGroup& group);
  void join_domains();
  LinkInNode find_in_node(LinkId link) const;
  const Bundle& bundle_of(LinkId link) const;

  void degrade();
  void degrade_gpus(const DegradedPart& part, int index, const std::string& key);
  void degrade_links(const DegradedPart& part, int index, const std::string& key);
  void degrade_unplugged_nics();
  void route_around_failures();

  Cluster cluster_;
  std::vector<Gpu> gpu_kinds_;
  std::vector<NodeWiring> wirings_;
  std::vector<int> first_nodes_;  ///< of each kind
  std::vector<NodeVariant> variants_;
  std::vector<NodePlace> places_;
  std::vector<int> node_of_rank_;
  LinkId node_links_ = 0;  ///< links count through the nodes, then the NVLink network, then the topology
  int nic_count_ = 0;
  NvlinkNetwork nvlink_network_;
  std::shared_ptr<const Topology> topology_;
  bool has_planes_ = false;
  bool is_hashed_ = false;

  std::vector<double> gpu_speeds_;
  std::unordered_map<LinkId, double> link_speeds_;
  bool has_failed_switch_ = false;
};

}  // namespace fabricsim
