#pragma once

#include <string_view>

#include "fabric/network/nested_cuts.hpp"
#include "fabric/network/topologies/tiers/leaf_layout.hpp"

namespace fabricsim {

/// One row of like parts, each with a bundle of uplinks: the leaves, the pods, a dragonfly's groups.
struct Tier {
  std::string_view one;    ///< "leaf"
  std::string_view many;   ///< "leaves"
  std::string_view above;  ///< where its uplinks lead: "spines"
  std::string_view top;    ///< the same in a drawing, if no tier stands above: "spine switches"
  LinkKind kind = LinkKind::leaf_uplinks;
  Count blocks = 1;  ///< below each part
  double taper = 1;
  double detour = 1;    ///< times that a byte between two given parts crosses uplinks of this tier
  double crossing = 1;  ///< the share of a part's uplinks that lead to the far half of the cluster
  int first = 0;        ///< its bundles; above the leaves, a part has one for each plane
  int end = 0;

  int size() const { return end - first; }
};

/// What trees and dragonflies share. In each plane, leaves stand in tiers, and above the last tier nothing blocks.
///
///              core
///         pod        pod
///      leaf leaf  leaf leaf           An access is a rail of a block, with a leaf for each of a NIC's ports.
///        block      block
class TieredNetwork : public Topology {
 public:
  std::string link_name(LinkId link) const override;
  std::string access_name() const override { return "leaf"; }

  int access_count() const override { return blocks_ * layout_.rails; }
  Access access_of(Nic nic) const override {
    return nic.node / *network_.nodes_per_leaf * layout_.rails + nic.index % layout_.rails;
  }
  bool has_rails() const override { return layout_.rails > 1; }
  int plane_of(int nic) const override { return nic % layout_.rail_planes; }
  bool is_cut_off(Nic nic) const override { return layout_.ports == 1 && !works(access_of(nic), 0); }
  double nic_share(Nic nic) const override;

  void route(Access from, Access to, double weight, Route& loads) const override;
  void all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const override;
  std::vector<Cut> cuts(std::span<const Endpoint> endpoints) const override;
  Way longest_way(std::span<const int> nodes, bool changes_rail) const override;

  Bandwidth bisection(std::span<const Halves> halves) const override;
  std::vector<std::vector<BoxId>> draw(Drawing& drawing) const override;
  std::string description() const override;
  std::vector<std::string> cautions() const override;

 protected:
  TieredNetwork(const Cluster& cluster, LinkId first_link, Tier leaves);

  /// Stands the tier on those before it, unless one of its parts would hold every block.
  void add_tier(const Tier& tier);
  /// As `add_tier`, for groups that are each linked to every other.
  void add_groups(Count blocks_in_group);
  /// Once the tiers are built.
  void degrade_leaves(const Cluster& cluster);

  /// On a way that climbs the uplinks of this many tiers, at least one.
  virtual int switches_over(int climbed) const = 0;
  /// The cables from the NICs to the leaves.
  void add_nic_cables(Inventory& parts) const;
  /// Of `add_groups`: their cables, and a caution if they are too many to link each to every other.
  void add_global_cables(Inventory& parts) const;
  void check_groups(std::vector<std::string>& cautions) const;

  const Network& network() const { return network_; }
  const LeafLayout& layout() const { return layout_; }
  int blocks() const { return blocks_; }
  /// `nodes_per_pod` in blocks, where it is given.
  std::optional<int> given_pod_blocks() const;
  /// Whether a plane has several leaves to join.
  bool has_uplinks() const { return access_count() > layout_.rail_planes; }
  const std::vector<Tier>& tiers() const { return tiers_; }
  const Tier& leaves() const { return tiers_.front(); }
  Count nic_ports_of(int leaf) const { return nic_ports_[leaf]; }
  /// The part of the next tier that holds a bundle's part, counted within that tier; above the last tier, its plane.
  int holder_of(const Tier& tier, int bundle) const;
  int copper_nodes() const { return copper_nodes_; }

 private:
  void open_tier(Tier tier, Count parts);
  void thin();
  int leaf_of(Access access, int port) const { return access * layout_.ports + port; }
  bool works(Access access, int port) const { return links()[leaf_of(access, port)].speed > 0; }
  void climb(int from, int to, double weight, Route& loads) const;
  /// The endpoints on the leaves of each port that works for all of them.
  std::vector<std::vector<Endpoint>> by_port(std::span<const Endpoint> endpoints) const;

  Network network_;
  LeafLayout layout_;
  Seconds switch_latency_;
  double efficiency_ = 1;
  int nodes_ = 1;
  int blocks_ = 1;
  int copper_nodes_ = 1;
  std::vector<Tier> tiers_;
  std::vector<int> above_;
  std::vector<Count> nic_ports_;
  std::vector<NicLot> nic_cables_;
};

}  // namespace fabricsim
