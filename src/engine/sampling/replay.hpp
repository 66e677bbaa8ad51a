#pragma once

#include "engine/sampling/borrowed_times.hpp"

namespace fabricsim {

/// The longest path through one job.
struct ReplayedJob {
  Seconds end;
  std::vector<ReplicaId> replicas;  ///< that it goes through, with the one in which it spends longest first
};

/// Follows the dependencies through all replicas, with times borrowed from a run of a few. It has no events and keeps
/// no spans, so it costs a hundredth of a run of them all.
std::vector<ReplayedJob> replay(const WholeJob& job, WholeLanes& lanes, const SampledRun& run,
                                const Progress& progress);

}  // namespace fabricsim
