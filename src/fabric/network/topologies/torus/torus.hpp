#pragma once

#include <array>

#include "fabric/network/topology.hpp"

namespace fabricsim {

/// A torus of up to three dimensions, with a router in each node and no switch. The node's NICs together feed a link
/// to each neighbour. Nodes count along x, then y, then z; past the last node, the routers stand alone.
///
///     .- 0 - 1 - 2 -.
///        |   |   |          Every line closes into a ring.
///     .- 3 - 4 - 5 -.
class Torus : public Topology {
 public:
  Torus(const Cluster& cluster, LinkId first_link);

  std::string link_name(LinkId link) const override;
  std::string access_name() const override { return "router"; }

  int access_count() const override { return places_; }
  Access access_of(Nic nic) const override { return nic.node; }
  double nic_share(Nic nic) const override { return failed_.empty() || !failed_[nic.node] ? 1 : 0; }
  bool is_direct() const override { return true; }

  void route(Access from, Access to, double weight, Route& loads) const override;
  bool ring(std::span<const int> nodes, double weight, Route& loads) const override;
  void all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const override;
  Way longest_way(std::span<const int> nodes, bool changes_rail) const override;

  Bandwidth bisection(std::span<const Halves> halves) const override;
  void add_parts(Inventory& parts) const override;
  std::vector<std::vector<BoxId>> draw(Drawing& drawing) const override;
  std::string description() const override;
  std::vector<std::string> cautions() const override;

 private:
  /// A dimension of at least two nodes.
  struct Axis {
    char name = 'x';
    int size = 1;
    int stride = 1;

    int position(int node) const { return node / stride % size; }
    int moved_to(int node, int target) const { return node + (target - position(node)) * stride; }
    int next(int node) const { return moved_to(node, (position(node) + 1) % size); }
  };

  /// From the node to the next along the axis.
  int bundle_of(int node, std::size_t axis) const {
    return node * static_cast<int>(axes_.size()) + static_cast<int>(axis);
  }
  bool walk(int from, std::size_t axis, int hops, double weight, Route& loads) const;
  bool leg(int from, std::size_t axis, int target, double weight, Route& loads) const;

  std::vector<Axis> axes_;
  int nodes_ = 1;
  int places_ = 1;
  int copper_nodes_ = 1;
  Seconds router_latency_;
  std::vector<bool> failed_;  ///< by node; empty if no router has
};

}  // namespace fabricsim
