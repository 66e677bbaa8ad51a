#pragma once

#include <array>
#include <optional>

#include "fabric/network/nested_cuts.hpp"
#include "fabric/network/topologies/graph/switch_graph.hpp"

namespace fabricsim {

/// Any network that a user writes out, link by link. Traffic takes every shortest path.
class GraphNetwork : public Topology {
 public:
  GraphNetwork(const Cluster& cluster, LinkId first_link);

  std::string link_name(LinkId link) const override;

  int access_count() const override { return static_cast<int>(accesses_.size()); }
  Access access_of(Nic nic) const override { return access_of_[written_.first_nics[nic.node] + nic.index]; }
  bool has_rails() const override { return has_rails_; }
  int plane_of(int nic) const override { return written_.planes[nic]; }
  double nic_share(Nic nic) const override {
    return written_.nics[written_.first_nics[nic.node] + nic.index].works ? 1 : 0;
  }

  void route(Access from, Access to, double weight, Route& loads) const override;
  void all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const override;
  std::vector<Cut> cuts(std::span<const Endpoint> endpoints) const override;
  Way longest_way(std::span<const int> nodes, bool changes_rail) const override;

  Bandwidth bisection(std::span<const Halves> halves) const override;
  void add_parts(Inventory& parts) const override;
  std::vector<std::vector<BoxId>> draw(Drawing& drawing) const override;
  std::string description() const override;
  std::vector<std::string> cautions() const override;

 private:
  /// Where an access is plugged in. A NIC's one cable of its own speed needs no bundle: the NIC's link stands for it.
  struct Port {
    int vertex = 0;
    int bundle = no_bundle;
    double rate = 1;
    Seconds latency;
  };
  using Ports = std::vector<Port>;

  void add_access(const WrittenGraph::WrittenNic& nic, double efficiency);
  void find_branches(bool is_hashed);
  /// Calls `visit(out, in, share)` for the pairs of ports that are nearest to each other.
  template <class Visit>
  void for_each_way(Access from, Access to, Visit visit) const;
  void add_port_loads(const Port& out, const Port& in, double weight, LinkSums& sums) const;
  Way way_between(Access from, Access to) const;
  /// Of the node's NICs that work on the main plane, the access of the first or of the last.
  std::optional<Access> main_access(int node, bool is_last) const;
  std::string vertex_name(int vertex) const;
  /// The ports that each written switch uses, at the NICs' speed.
  std::vector<double> ports_used() const;

  WrittenGraph written_;
  SwitchGraph graph_;
  std::vector<Ports> accesses_;  ///< first one for each vertex
  std::vector<Access> access_of_;
  std::vector<std::pair<Nic, int>> port_ends_;  ///< of the bundles after the graph's: a NIC and a vertex
  std::vector<int> branches_;                   ///< by vertex: the one bundle that parts it from the rest, if any
  std::vector<int> above_;                      ///< by bundle, as NestedCuts has it
  bool has_rails_ = false;
  Seconds switch_latency_;
  Bandwidth port_speed_;
  std::array<Count, 2> switch_ports_{};  ///< of a switch with NICs, and of any other
  int copper_nodes_ = 1;
  Routing routing_ = Routing::adaptive;
};

}  // namespace fabricsim
