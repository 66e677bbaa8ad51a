#pragma once

#include <algorithm>

#include "workload/serving/replica_setup.hpp"

namespace fabricsim::server {

/// What requests take of one GPU's cache.
struct CacheSizes {
  Bytes per_token;
  Bytes per_recent_token;
  Count window = 0;
  Bytes fixed;  ///< recurrent states, and the half of a page that a request leaves empty

  /// What does not grow with the request. Its window's room is held from the start.
  Bytes held_by(Count length) const { return fixed + per_recent_token * static_cast<double>(std::min(length, window)); }
  Bytes of(Count length) const { return held_by(length) + per_token * static_cast<double>(length); }
};

/// On a GPU of the stage that holds the fewest requests.
struct ReplicaMemory {
  Bytes capacity;
  Bytes weights;
  Bytes activations;  ///< of the largest step, with what the engine itself holds
  Bytes cache;        ///< negative where the rest is too much
  CacheSizes sizes;
  Bytes needed;  ///< of the cache, by the longest request

  bool fits() const { return cache >= needed; }
};

ReplicaMemory replica_memory(const ReplicaSetup& setup, Bytes capacity);

/// Of all layers together, on one rank of a tensor group.
CacheSizes whole_cache(const Model& model, int tensor, Bytes element);

}  // namespace fabricsim::server
