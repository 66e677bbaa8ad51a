#pragma once

#include <optional>
#include <string>
#include <vector>

#include "workload/serving/scheduler/cell.hpp"

namespace fabricsim {

/// What is asked of the whole cluster. With neither a concurrency nor a rate, a trace runs as it was recorded, and any
/// other job gets as many users as the cluster holds. With either, a trace still gives the lengths.
struct ServingLoad {
  std::optional<Count> concurrency;
  std::optional<double> rate;     ///< requests in a second
  std::optional<Count> requests;  ///< none: a steady state, or all of a trace
};

/// A time, over requests.
struct Distribution {
  Seconds mean;
  std::vector<Seconds> percentiles;  ///< from 0 to 100

  Seconds percentile(int share) const { return percentiles.empty() ? Seconds(0) : percentiles[share]; }
  Seconds of(Statistic statistic) const {
    constexpr std::array shares{0, 50, 90, 99};
    return statistic == Statistic::mean ? mean : percentile(shares[static_cast<std::size_t>(statistic)]);
  }
};

/// The mean step of a kind.
struct TypicalStep {
  server::StepShape shape;
  server::StepParts parts;
};

/// What became of replicas that are alike.
struct PoolResult {
  server::Role role = server::Role::both;
  ServingParallel parallel;
  int replicas = 0;
  std::string gpu;
  server::ReplicaMemory memory;
  Count holds = 0;                          ///< requests of the mean length that one replica's cache has room for
  std::optional<TypicalStep> prefill_step;  ///< with whatever decodes beside its prompts
  std::optional<TypicalStep> decode_step;
  double busy = 0;  ///< the share of the time in which a replica runs a step
  double prefilling = 0;
  double running = 0;                  ///< requests on a replica, as a mean over time
  std::array<double, 4> obstructed{};  ///< by Obstacle: the share of the time in which it kept a request waiting
  Bytes peak_cache;
  Count peak_batch = 0;
};

/// The most that a cluster carries, however long its users wait.
struct Capacity {
  Count concurrency = 0;  ///< that keeps it full
  double requests_per_s = 0;
  double output_tokens_per_s = 0;
  Seconds latency;  ///< of a request, then
};

/// Half of each range, as a natural logarithm. Four real runs in five should lie inside.
struct ServingSpreads {
  double ttft = 0;
  double tpot = 0;
  double rate = 0;
};

struct ServingResult {
  ServingLoad load;  ///< with the concurrency that was chosen, if any was
  int gpus = 0;
  bool fits = true;  ///< if not, the times are those of GPUs with room enough
  bool within_limits = true;
  bool overloaded = false;  ///< requests arrive faster than they can leave, so waits grow with the length of the run
  std::optional<Capacity> capacity;  ///< wherever arrivals do not wait for answers
  double offered_rate = 0;           ///< likewise

  Distribution ttft;
  Distribution tpot;  ///< of each request, after its first token
  Distribution latency;
  Seconds waiting;       ///< the mean, of the time to the first token, before a request's first step
  Seconds transferring;  ///< likewise, for its cache to move
  double requests_per_s = 0;
  double input_tokens_per_s = 0;
  double output_tokens_per_s = 0;
  double concurrency = 0;           ///< requests in the cluster, as a mean over time
  double evictions = 0;             ///< for each request
  Count requests = 0;               ///< that were measured
  std::optional<Seconds> duration;  ///< of a load that ends
  int draws = 1;                    ///< of random arrivals
  ServingSpreads spreads;

  server::StepParts token_parts;       ///< sum to the mean time for each token
  std::vector<PoolResult> pools;       ///< those that only prefill come first
  std::optional<server::CellRun> log;  ///< of the replicas behind one router, if it was asked for

  double tokens_per_s_per_gpu() const { return output_tokens_per_s / gpus; }
  double tokens_per_s_per_user() const { return tpot.mean > Seconds(0) ? 1 / tpot.mean.value() : 0; }
};

}  // namespace fabricsim
