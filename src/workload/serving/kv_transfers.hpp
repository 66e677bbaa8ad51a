#pragma once

#include "workload/serving/replica_places.hpp"
#include "workload/serving/scheduler/cell.hpp"

namespace fabricsim::server {

struct KvTransfers {
  TransferRoute route;  ///< whose shared rate is that of the whole cluster
  bool on_network = false;
  LinkId tightest = 0;  ///< when all senders send
};

/// Every attention rank that prefills sends to every one that decodes, GPU to GPU. Tensor ranks that hold copies of
/// the cache each get theirs.
KvTransfers kv_transfers(const Fabric& fabric, TrafficPlanner& planner, const ServingJob& filled,
                         const ReplicaPlaces& places);

}  // namespace fabricsim::server
