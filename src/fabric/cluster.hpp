#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fabric/degraded_part.hpp"
#include "fabric/job_placement.hpp"
#include "fabric/library.hpp"
#include "fabric/link_catalog.hpp"
#include "fabric/network/network.hpp"
#include "fabric/network/sites.hpp"
#include "fabric/node/node.hpp"

namespace fabricsim {

struct NodeGroup {
  Node node;
  int nodes = 1;
};

/// A cluster as the user describes it.
struct Cluster {
  std::optional<Node> node;
  int nodes = 1;
  std::vector<NodeGroup> groups;  ///< in place of `node` and `nodes`
  std::optional<int> gpus_per_node;
  std::optional<int> nvlink_domain;
  std::optional<int> nvlink_leaf;
  std::optional<double> nvlink_oversubscription;
  std::optional<Bandwidth> nvlink_cap;  ///< for each GPU, both directions summed
  Network network;
  std::optional<Sites> sites;
  std::vector<DegradedPart> degraded;
  /// In place of the mean over hashed routes, or the seed's: the draw that this share of all draws beats.
  std::optional<double> luck;
  LinkCatalog links;
  Library library;
  std::optional<Count> seed;  ///< the scenario's, for whatever is drawn at random
  int draw = 0;               ///< of a spread of speeds, where there is no seed
  JobPlacement placement;     ///< the scenario's

  int site_count() const { return sites ? sites->count : 1; }
  Count speed_seed() const { return seed.value_or(draw); }
};

/// The same cluster with every default that depends on other keys filled in. Throws if its keys disagree.
/// Defaults follow the keys that they depend on only once, so a study edits the cluster as it was read.
Cluster with_defaults(Cluster cluster);

/// The cluster's `groups`, or its `node` and `nodes` as one group.
std::vector<NodeGroup> node_groups(const Cluster& cluster);

/// Of any node of a cluster whose nodes have their defaults; at least 1.
int most_nics(const Cluster& cluster);
Bandwidth fastest_nic(const Cluster& cluster);

/// Blames `key` unless there is such a part.
void check_part_index(int index, Count count, std::string_view parts, const std::string& key);

/// The kind of network, and the switch that suits the fastest NIC, of a cluster with its defaults.
const NetworkKind& network_kind(const Cluster& cluster);
const NetworkSwitchKind& network_switch(const Cluster& cluster);
/// The share of the network's line rates that is payload: the site's own, or that of its kind.
double network_efficiency(const Cluster& cluster);
/// What the CPU threads of one GPU send and receive together; none on a network with RDMA.
std::optional<Bandwidth> socket_rate(const Cluster& cluster);

}  // namespace fabricsim
