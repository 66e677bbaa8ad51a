#pragma once

#include "workload/serving/steps/exchange_timer.hpp"
#include "workload/serving/steps/served_kernels.hpp"

namespace fabricsim::server {

struct ReplicaPlaces {
  std::vector<ReplicaRanks> prefill;
  std::vector<ReplicaRanks> decode;  ///< or those that do both
  int failed_gpus = 0;               ///< that were passed over
};

/// Deals the working GPUs to a filled job's replicas, the larger kind first. Where there is room to spare, none
/// straddles an NVLink domain that could hold it. Throws an InputError if they are too few.
ReplicaPlaces place_replicas(const Fabric& fabric, const Serving& serving);

/// Replicas whose steps take the same time.
struct AlikeReplicas {
  ReplicaGpus gpus;
  std::vector<ReplicaRanks> replicas;
};
std::vector<AlikeReplicas> sort_replicas(const Fabric& fabric, TrafficPlanner& planner,
                                         const std::vector<ReplicaRanks>& replicas);

}  // namespace fabricsim::server
