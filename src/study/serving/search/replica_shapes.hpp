#pragma once

#include <set>
#include <vector>

#include "fabric/fabric.hpp"
#include "workload/serving/serving.hpp"

namespace fabricsim {

/// The keys of `serving` that a search changes, besides the load.
enum class ServingKey { tensor, pipeline, expert, attention_data, replicas, max_batch, max_batch_tokens, prefill };
constexpr auto names_of(ServingKey /*tag*/) {
  return std::array{"tensor",   "pipeline",  "expert",           "attention_data",
                    "replicas", "max_batch", "max_batch_tokens", "prefill"};
}
using ServingKeys = std::set<ServingKey>;

/// A replica that does not fit in memory.
struct UnfitReplica {
  ServingParallel parallel;
  Bytes excess;
  Bytes capacity;
};

struct ReplicaShapes {
  std::vector<ServingParallel> fitting;
  std::optional<UnfitReplica> closest;  ///< of the others
};

/// The ways to spread one replica over at most `gpus` of the fabric that are worth a try, and the job's own.
/// docs/sizing-for-serving.md lists them.
ReplicaShapes replica_shapes(const Fabric& fabric, const ServingJob& job, const ServingKeys& fixed, int gpus);

}  // namespace fabricsim
