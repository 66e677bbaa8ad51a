#pragma once

#include <memory>
#include <vector>

#include "fabric/network/topology.hpp"

namespace fabricsim {

/// One network for each site, and a long link between each pair. The long links end above a site's last tier.
///
///      site 0 ======= site 1
///     leaf leaf      leaf leaf
///
/// A way's latency leaves out the long link's, which a collective pays once for each crossing and not for each hop.
class JoinedSites final : public Topology {
 public:
  JoinedSites(const Cluster& cluster, LinkId first_link);

  std::string link_name(LinkId link) const override;
  std::string access_name() const override { return first().access_name(); }

  int access_count() const override { return access_count_; }
  Access access_of(Nic nic) const override;
  bool has_rails() const override { return first().has_rails(); }
  int plane_of(int nic) const override { return sites_[widest_].network->plane_of(nic); }
  bool is_direct() const override { return first().is_direct(); }
  double nic_share(Nic nic) const override;
  bool is_cut_off(Nic nic) const override;

  void route(Access from, Access to, double weight, Route& loads) const override;
  bool ring(std::span<const int> nodes, double weight, Route& loads) const override;
  void all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const override;
  std::vector<Cut> cuts(std::span<const Endpoint> endpoints) const override;
  Way longest_way(std::span<const int> nodes, bool changes_rail) const override;

  Bandwidth bisection(std::span<const Halves> halves) const override;
  void add_parts(Inventory& parts) const override;
  std::vector<std::vector<BoxId>> draw(Drawing& drawing) const override;
  std::string description() const override;
  std::vector<std::string> cautions() const override;

 private:
  struct Site {
    int first_node = 0;
    Access first_access = 0;
    std::unique_ptr<Topology> network;
  };

  struct SwitchCounts {
    Count leaves = 0;
    Count spines = 0;
  };

  void add_site(Cluster alone, int first_node, SwitchCounts& counted);
  const Topology& first() const { return *sites_.front().network; }
  int site_count() const { return static_cast<int>(sites_.size()); }
  int site_of_node(int node) const;
  int site_of_access(Access access) const;
  /// As seen from the site `from`.
  Duplex long_link(int from, int to) const;
  /// For each site, with its own numbers of accesses and islands.
  std::vector<std::vector<Endpoint>> by_site(std::span<const Endpoint> endpoints) const;
  /// The links between the endpoints and the site's border, for what they send or else what they receive.
  void to_border(int site, std::vector<Endpoint> endpoints, bool outward, double weight, Route& loads) const;

  Sites described_;
  std::vector<Site> sites_;
  std::size_t widest_ = 0;  ///< the site whose nodes have most NICs
  int access_count_ = 0;
  int first_long_bundle_ = 0;
};

}  // namespace fabricsim
