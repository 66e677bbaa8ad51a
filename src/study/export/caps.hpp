#pragma once

#include <optional>
#include <vector>

#include "fabric/cluster.hpp"
#include "scenario/export_rules.hpp"

namespace fabricsim {

/// Limits on a cluster. One above what the hardware has changes nothing.
struct Caps {
  std::optional<Bandwidth> nvlink;  ///< for each GPU, both directions summed; zero for none at all
  std::optional<Bandwidth> nic;
  std::optional<Bandwidth> memory;
  std::optional<double> tpp;  ///< slows only the precisions that are above it
  std::optional<int> nodes;   ///< of a cluster with one kind of node
};

/// What a design has more of. A figure under what the hardware has changes nothing.
struct Growth {
  std::optional<Bytes> memory_size;
  std::optional<Bandwidth> memory;
  std::optional<Bandwidth> nvlink;
  std::optional<int> nics;  ///< of a node

  bool any() const { return memory_size || memory || nvlink || nics; }
};

/// "NVLink 400 GB/s, TPP 4,795"; empty for no cap.
std::string describe(const Caps& caps);
/// "141 GiB, memory 4,800 GB/s"
std::string describe(const Growth& growth);

Cluster capped(Cluster cluster, const Caps& caps);
Cluster grown(Cluster cluster, const Growth& growth);

/// The cluster's kinds of node, to be changed.
std::vector<Node*> nodes_of(Cluster& cluster);

/// The ways to get a cluster of one kind of node past the last of `rules`, each cutting no more than it must.
/// One with no cap if the cluster passes as it is, and none if no cut helps.
std::vector<Caps> compliant_caps(const Cluster& cluster, const std::vector<ExportRule>& rules);

}  // namespace fabricsim
