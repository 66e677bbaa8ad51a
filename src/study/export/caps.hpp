#pragma once

#include <optional>
#include <vector>

#include "fabric/cluster.hpp"
#include "scenario/export_rules.hpp"

namespace fabricsim {

/// Limits on a cluster. One above what the hardware has changes nothing.
struct Caps {
  std::optional<Bandwidth> nvlink;  ///< for each GPU, both directions summed
  std::optional<Bandwidth> nic;
  std::optional<Bandwidth> memory;
  std::optional<double> tpp;  ///< slows only the precisions that are above it
  std::optional<int> nodes;   ///< of a cluster with one kind of node
};

/// "NVLink 400 GB/s, TPP 4,795"; empty for no cap.
std::string describe(const Caps& caps);

Cluster capped(Cluster cluster, const Caps& caps);

/// Every node with this GPU in place of its own.
Cluster with_gpu(Cluster cluster, const Gpu& gpu);

/// The cluster's kinds of node, to be changed.
std::vector<Node*> nodes_of(Cluster& cluster);

/// The ways to get a cluster of one kind of node past the last of `rules`, each cutting no more than it must.
/// One with no cap if the cluster passes as it is, and none if no cut helps.
std::vector<Caps> compliant_caps(const Cluster& cluster, const std::vector<ExportRule>& rules);

}  // namespace fabricsim
