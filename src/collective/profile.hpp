#pragma once

#include <optional>

#include "collective/placement/placement.hpp"

namespace fabricsim {

/// How a group lies over sites.
struct SiteProfile {
  const Sites* described = nullptr;  ///< where it lies in several
  int count = 1;
  int most_ranks = 0;  ///< in one site
  int fewest_ranks = 0;
  int most_islands = 0;
};

/// What the library knows of a group when it plans: its nodes' insides, and nothing of taper or degraded parts.
/// Groups of one shape have one profile.
struct Profile {
  const Library* library = nullptr;
  const KernelCosts* kernels = nullptr;  ///< of the slowest GPU
  const NetworkKind* transport = nullptr;
  const Gpu* gpu = nullptr;  ///< the slowest

  int ranks = 0;
  int nodes = 0;
  int islands = 0;
  int widest = 0;            ///< the most ranks in one island
  int narrowest = 0;         ///< the fewest
  int gateways = 0;          ///< the fewest GPUs of an island that have a NIC to themselves
  bool spans_nodes = false;  ///< an island has several

  SiteProfile sites;

  bool on_nvlink = true;
  bool gpudirect = true;
  bool is_staged = false;  ///< a ring in one of its nodes passes through host memory
  bool network_sharp = false;
  const Node* without_sharp = nullptr;  ///< a node whose switch cannot reduce

  Bandwidth inside_rate;                 ///< of a ring in the slowest island; unbounded where each has one rank
  Bandwidth network_rate;                ///< of the slowest island's NICs; unbounded with one island
  Bandwidth line_rate;                   ///< the same by their datasheets, which is all that the tuner knows
  std::optional<Bandwidth> thread_rate;  ///< of the CPU threads that carry one GPU's traffic, where there is no RDMA
  Seconds nvlink_latency;                ///< what further NVSwitches add to a hop between nodes
  Seconds network_latency;
};

Profile profile_of(const Placement& placement);

}  // namespace fabricsim
