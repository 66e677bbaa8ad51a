#pragma once

#include "engine/sampling/whole_job.hpp"

namespace fabricsim {

/// Of each kind, the replica that is likeliest to end last: by its slowest GPU, then by all its GPUs, then by its
/// links.
std::vector<ReplicaId> likely_slowest(const WholeJob& job);

/// For each kind of replica and part of the step, those whose collectives take longest alone, in all and in any one
/// team, where they take clearly longer than in the likely slowest.
std::vector<ReplicaId> slowest_to_communicate(const WholeJob& job);

/// The longest that any NIC is busy with traffic that stays within a replica.
Seconds busiest_nic_within_replicas(const WholeJob& job);

}  // namespace fabricsim
