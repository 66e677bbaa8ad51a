#pragma once

#include <string_view>

#include "fabric/network/nested_cuts.hpp"

namespace fabricsim {

/// One row of like parts, each with a bundle of uplinks: the leaves, the pods, a dragonfly's groups.
struct Tier {
  std::string_view one;    ///< "leaf"
  std::string_view many;   ///< "leaves"
  std::string_view above;  ///< where its uplinks lead: "spines"
  std::string_view top;    ///< the same in a drawing, if no tier stands above: "spine switches"
  LinkKind kind = LinkKind::leaf_uplinks;
  int blocks = 1;  ///< below each part
  double taper = 1;
  double detour = 1;    ///< times that a byte between two given parts crosses uplinks of this tier
  double crossing = 1;  ///< the share of a part's uplinks that lead to the far half of the cluster
  int first = 0;        ///< its bundles
  int end = 0;

  int size() const { return end - first; }
};

/// What trees and dragonflies share. Leaves stand in tiers, and above the last tier nothing blocks.
///
///              core                   A block is `nodes_per_leaf` nodes. It has a leaf for each rail,
///         pod        pod              and NIC n of each of its nodes is on rail n modulo the rails.
///      leaf leaf  leaf leaf
class TieredNetwork : public Topology {
 public:
  std::string link_name(LinkId link) const override;
  std::string access_name() const override { return "leaf"; }

  int access_count() const override { return blocks_ * rails_; }
  Access access_of(Nic nic) const override { return nic.node / *network_.nodes_per_leaf * rails_ + nic.index % rails_; }
  bool has_rails() const override { return rails_ > 1; }
  bool is_cut_off(Nic nic) const override { return links()[access_of(nic)].speed <= 0; }

  void route(Access from, Access to, double weight, Route& loads) const override;
  void all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const override;
  std::vector<Cut> cuts(std::span<const Endpoint> endpoints) const override;
  Way longest_way(std::span<const int> nodes, bool changes_rail) const override;

  Bandwidth bisection(std::span<const Halves> halves) const override;
  std::vector<std::vector<BoxId>> draw(Drawing& drawing) const override;
  std::string description() const override;
  std::vector<std::string> cautions() const override;

 protected:
  TieredNetwork(const Cluster& cluster, LinkId first_link, int rails, const Tier& leaves);

  /// Stands the tier on those before it, unless one of its parts would hold every block.
  void add_tier(const Cluster& cluster, Tier tier);

  /// On a way that climbs the uplinks of this many tiers, at least one.
  virtual int switches_over(int tiers) const = 0;

  const Network& network() const { return network_; }
  int blocks() const { return blocks_; }
  int rails() const { return rails_; }
  const std::vector<Tier>& tiers() const { return tiers_; }
  const Tier& leaves() const { return tiers_.front(); }
  Count nics_below(int bundle) const { return nics_below_[bundle]; }
  int above(int bundle) const { return above_[bundle]; }

 private:
  void open_tier(Tier tier, int parts);
  void thin(const Cluster& cluster);
  void degrade(const Cluster& cluster);

  Network network_;
  Seconds switch_latency_;
  int nodes_ = 1;
  int blocks_ = 1;
  int rails_ = 1;
  std::vector<Tier> tiers_;
  std::vector<int> above_;
  std::vector<Count> nics_below_;
};

/// Sets `nodes_per_leaf` unless it is given, and checks that pods hold whole leaves.
void fill_leaves(Network& network, int nodes_per_leaf);

}  // namespace fabricsim
