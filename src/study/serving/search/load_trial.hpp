#pragma once

#include "study/serving/search/serving_space.hpp"

// Layouts under the job's own rate or trace.
namespace fabricsim {

struct LoadTrial {
  ServingFamily family;
  std::optional<StartedLayout> started;  ///< none if the family has no layout on so few GPUs
  double use = 0;                        ///< the load's share of what the layout carries
  std::optional<ServedJob> job;          ///< left out where that is above 1

  bool serves() const { return job && job->result.within_limits; }
  /// Its replicas mostly wait for requests, so more of them would not help.
  bool is_idle() const;
  bool beats(const LoadTrial& other) const;
  /// The job, run now if it was left out. No other thread may be at work.
  std::optional<ServedJob> whole() const;
};

class LayoutTrials {
 public:
  LayoutTrials(const Testbed& testbed, const ServingSpace& space) : testbed_(testbed), space_(space) {}

  /// On at most `gpus` of the fabric.
  LoadTrial one(const ServingFamily& family, std::shared_ptr<const Fabric> fabric, int gpus, int thread,
                double slowdown = 1) const;

  /// The layout that keeps the limits best, or else comes closest to them.
  LoadTrial best(const std::shared_ptr<const Fabric>& fabric, int gpus, const Workers& workers) const;

 private:
  std::optional<Proposal> proposal_for(const ServingFamily& family, int gpus) const;

  const Testbed& testbed_;
  const ServingSpace& space_;
};

}  // namespace fabricsim
