#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fabric/cluster.hpp"
#include "fabric/network/bundles.hpp"
#include "fabric/network/drawing.hpp"
#include "fabric/network/inventory.hpp"

namespace fabricsim {

struct Nic {
  int node = 0;
  int index = 0;  ///< within its node
};

/// Where a NIC enters the network, counted from 0. NICs with one access have the same routes, and none between them.
using Access = int;

/// A NIC's part in traffic among many. Lists of them go island by island.
struct Endpoint {
  Access access = 0;
  int island = 0;  ///< counted from 0; the NICs of one island send nothing to each other
  double sends = 0;
  double receives = 0;
};

/// The runs of endpoints that are of one island.
std::vector<std::span<const Endpoint>> islands_of(std::span<const Endpoint> endpoints);

/// Links that part some endpoints from all others, with what those send.
struct Cut {
  Duplex links;
  double total = 0;
  double largest = 0;  ///< of one island
};

/// What a message passes between two NICs.
struct Way {
  int switches = 1;
  Seconds latency;  ///< of those switches and their cables
};

/// The line rate of the NICs at one access, in each half of the cluster.
using Halves = std::array<Bandwidth, 2>;

/// The switches and links between the NICs. Never changes once built, so threads may share one.
/// A NIC's own link belongs to its node. Routes are appended to `loads`, where a link may come more than once.
class Topology {
 public:
  virtual ~Topology() = default;

  /// With degraded parts at their speed.
  const Bundles& links() const { return links_; }
  /// "leaf 3 -> spines"
  virtual std::string link_name(LinkId link) const = 0;
  /// What a NIC is plugged into: "leaf".
  virtual std::string access_name() const { return "switch"; }

  virtual int access_count() const = 0;
  virtual Access access_of(Nic nic) const = 0;
  /// Whether the NICs of a node are plugged into different switches, so that it pays to keep to one NIC's rail.
  virtual bool has_rails() const { return false; }
  /// Only NICs on one plane have a route between them. A NIC's number in its node says which that is.
  virtual int plane_of(int /*nic*/) const { return 0; }
  /// Whether nodes are linked straight to each other. A library for such a network plans with its links in mind.
  virtual bool is_direct() const { return false; }
  /// The share of the NIC's ports that are plugged into a working switch.
  virtual double nic_share(Nic /*nic*/) const { return 1; }
  /// Whether a failure has left the NIC only the others of its access.
  virtual bool is_cut_off(Nic /*nic*/) const { return false; }

  /// `weight` bytes from one access to another.
  virtual void route(Access from, Access to, double weight, Route& loads) const = 0;
  /// `weight` bytes from each node to the next, if the topology has a better way than the order given.
  virtual bool ring(std::span<const int> /*nodes*/, double /*weight*/, Route& /*loads*/) const { return false; }
  /// Each endpoint sends `weight` times its `sends` times the other's `receives` to each endpoint of another island.
  virtual void all_to_all(std::span<const Endpoint> endpoints, double weight, Route& loads) const = 0;
  /// The cuts at which switches that reduce would merge the endpoints' streams.
  virtual std::vector<Cut> cuts(std::span<const Endpoint> /*endpoints*/) const { return {}; }
  /// The longest way from one of the nodes to the next, the last included.
  virtual Way longest_way(std::span<const int> nodes, bool changes_rail) const = 0;

  /// The line rate at which one half can send to the other. There is an entry for each access.
  virtual Bandwidth bisection(std::span<const Halves> halves) const = 0;
  /// Its switches and all cables, those of the NICs included.
  virtual void add_parts(Inventory& parts) const = 0;
  /// Draws the switches, and returns the boxes of each access.
  virtual std::vector<std::vector<BoxId>> draw(Drawing& drawing) const = 0;
  /// What follows its name in a report: " in 3 levels, 4 nodes a leaf".
  virtual std::string description() const { return ""; }
  /// Keys that have no effect at this size, and limits that its switches cannot meet.
  virtual std::vector<std::string> cautions() const { return {}; }

 protected:
  explicit Topology(LinkId first_link) : links_(first_link) {}
  Bundles& own_links() { return links_; }

 private:
  Bundles links_;
};

/// Fills in the defaults of `cluster.network`, once the nodes have theirs. Throws if its keys disagree.
void fill_network(Cluster& cluster);

/// Whether far nodes may reach each other more slowly than near ones. The cluster has its defaults.
bool can_block(const Cluster& cluster);

/// The cluster has its defaults. The topology's links count from `first_link`.
std::unique_ptr<Topology> make_topology(const Cluster& cluster, LinkId first_link);

}  // namespace fabricsim
