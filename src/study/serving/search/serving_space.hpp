#pragma once

#include "study/serving/search/replica_rates.hpp"
#include "study/serving/search/replica_shapes.hpp"
#include "study/serving/search/testbed.hpp"

namespace fabricsim {

/// Layouts that differ only in how many replicas they have.
struct ServingFamily {
  const ReplicaRates* replica = nullptr;
  const ReplicaRates* prefill = nullptr;  ///< none where the replicas run their own prompts
  double prefill_use = 1;                 ///< times the rate that a prefill replica is trusted with
  double budget = 1;                      ///< times the usual tokens in a step with prompts
  bool caps_batch = false;                ///< max_batch holds the time for each token down, and requests wait instead
};

/// A layout, with an estimate of the most that it carries.
struct Proposal {
  ServingFamily family;
  ServingLayout layout;
  double users = 0;
  double requests_per_s = 0;
  Seconds tpot;
};

inline constexpr Seconds no_time_limit{1e30};

/// Estimates every shape of replica once, and from that proposes layouts for any number of GPUs.
class ServingSpace {
 public:
  ServingSpace(const Testbed& testbed, ServingKeys fixed, const Workers& workers);
  ServingSpace(const ServingSpace&) = delete;
  ServingSpace& operator=(const ServingSpace&) = delete;

  const std::vector<ReplicaRates>& shapes() const { return shapes_; }
  const std::optional<UnfitReplica>& closest_unfit() const { return closest_unfit_; }
  bool is_fixed(ServingKey key) const { return fixed_.contains(key); }

  /// Nothing if the GPUs are too few, or one request alone would take longer than `tpot` for each token.
  std::optional<Proposal> propose(const ServingFamily& family, int gpus, Seconds tpot) const;

  /// For each shape, one that runs its own prompts and one beside the best prefill. Those that carry most come first.
  std::vector<Proposal> proposals(int gpus, Seconds tpot) const;

  /// The few layouts in which a lone request comes closest to the limits, closest first.
  std::vector<Proposal> quickest(int gpus) const;

 private:
  bool divide(Proposal& proposal, int gpus, double replica_rate) const;
  void choose_batch_limits(Proposal& proposal, double batch) const;
  std::vector<ServingFamily> families_of(const ReplicaRates& replica) const;

  ServingKeys fixed_;
  Serving own_;  ///< filled, and with the engine's batch limits in place of those that are not fixed
  std::vector<ReplicaRates> shapes_;
  std::vector<ReplicaRates> prefills_;
  std::optional<UnfitReplica> closest_unfit_;
};

}  // namespace fabricsim
