#pragma once

#include <random>
#include <string>

#include "fabric/cluster.hpp"

// Each returns the keys of `cluster.network` that make a graph, as the inside of a YAML flow mapping.
namespace fabricsim {

struct WrittenTree {
  int nodes = 1;
  int nics = 8;
  int rails = 1;  ///< leaves of each block
  int nodes_per_leaf = 1;
  int spines = 1;         ///< of each pod
  int cables = 1;         ///< from each leaf to each spine
  int nodes_per_pod = 0;  ///< 0 for two levels
  int cores = 1;          ///< above each spine
};

/// A fat tree, cable by cable.
std::string written_tree(const WrittenTree& tree);

/// A connected graph of up to five switches for a cluster with its defaults. Some NICs have two cables, or a slow one.
std::string random_graph(std::mt19937& random, const Cluster& cluster);

}  // namespace fabricsim
