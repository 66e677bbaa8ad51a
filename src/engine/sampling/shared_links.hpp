#pragma once

#include "engine/sampling/sample.hpp"

namespace fabricsim {

/// Where a replica can meet the traffic of those that a sample leaves out.
struct SharedLinks {
  SharedLinks(const Fabric& fabric, const GroupTraffic& traffic, const Replicas& replicas);

  std::vector<bool> links;
  bool any = false;
  int crowd = 1;  ///< the replicas on the link that one team's groups crowd most
};

/// Adds `size` replicas of each kind, from the middle of the job. Those that send at the same moments drift apart by
/// contending, so a link needs several of them, and its neighbours some too: they lie just far enough apart to cover
/// two crowds, and each stands for those up to the next.
Sample with_patch(Sample sample, const Replicas& replicas, int crowd, int size);

}  // namespace fabricsim
