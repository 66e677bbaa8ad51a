#pragma once

#include <vector>

#include "workload/serving/deployment.hpp"

// What one replica carries, from the times of its mean steps and with no queue. These estimates only choose what to
// simulate; none reaches a report.
namespace fabricsim {

/// A replica in a steady state.
struct BatchRate {
  double batch = 0;  ///< of each attention rank
  Seconds tpot;
  double requests_per_s = 0;
};

struct ReplicaRates {
  ServingParallel parallel;
  std::vector<BatchRate> with_prompts;  ///< by growing batch
  std::vector<BatchRate> decoding;      ///< likewise, where other GPUs run the prompts
  Seconds lone_prompt;
  double prompts_per_s = 0;  ///< where it runs nothing else
};

/// Of a pool that does both, with batches up to `most_batch` or what its cache holds.
ReplicaRates replica_rates(const server::Pool& pool, Count most_batch);

/// The point of the curve that carries most with no more than `tpot` for each token. Nothing if even one request takes
/// longer.
std::optional<BatchRate> fullest_within(const std::vector<BatchRate>& curve, Seconds tpot);

}  // namespace fabricsim
