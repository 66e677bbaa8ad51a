#pragma once

#include <vector>

#include "core/quantity.hpp"

namespace fabricsim {

struct Cluster;

/// Buildings that each have a network of their own, with a long link between each pair.
struct Sites {
  int count = 1;
  Bandwidth bandwidth;  ///< of one link, in one direction
  Seconds latency;      ///< one way
  /// That one GPU may have sent and not yet heard back of: NCCL's four channels, each with a buffer of 4 MiB.
  Bytes in_flight = 16 * mebibyte;
};

/// The first node of each site, and one past the last. Sites hold whole NVLink domains, in order and as evenly as they
/// can. The cluster's nodes have their defaults.
std::vector<int> site_bounds(const Cluster& cluster);

/// The nodes from `first` to before `end`, as a cluster with one site.
Cluster site_alone(Cluster cluster, int first, int end);

}  // namespace fabricsim
