#pragma once

#include <vector>

#include "fabric/cluster.hpp"

namespace fabricsim {

/// A cluster of one kind of node, in any number. A node with a failed GPU counts in the size and does no work; slow
/// parts are left out, as they belong to one size.
class ResizableCluster {
 public:
  /// Throws an InputError for a cluster whose size cannot change.
  explicit ResizableCluster(const Cluster& cluster);

  const Cluster& healthy() const { return cluster_; }
  Cluster of(int nodes) const;
  int node_gpus() const { return node_gpus_; }
  /// That give each site an NVLink domain.
  int least_nodes() const { return least_nodes_; }
  /// The fewest that hold so many working GPUs.
  int nodes_for(Count gpus) const;

 private:
  Cluster cluster_;
  int node_gpus_;
  std::vector<int> failed_nodes_;  ///< in order
  int least_nodes_ = 1;
};

}  // namespace fabricsim
