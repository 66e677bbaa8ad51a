#pragma once

#include <vector>

#include "core/workers.hpp"
#include "study/serving/served_job.hpp"

namespace fabricsim {

struct PrefillLayout {
  ServingParallel parallel;
  int replicas = 1;
  Count max_batch_tokens = 1;

  bool operator==(const PrefillLayout&) const = default;
};

/// All that a search chooses of a serving job, but for its load.
struct ServingLayout {
  ServingParallel parallel;
  int replicas = 1;
  Count max_batch = 1;
  Count max_batch_tokens = 1;
  std::optional<PrefillLayout> prefill;

  bool operator==(const ServingLayout&) const = default;
};

ServingLayout layout_of(const ServedJob& job);

/// One layout on one fabric, ready for loads. For the thread that started it.
struct StartedLayout {
  std::shared_ptr<const Fabric> fabric;
  std::shared_ptr<ModelServer> server;
  Progress progress;

  ServedJob under(const ServingLoad& load) const;
};

/// Starts one job in many layouts. Each thread remembers the times of its kernels from one to the next.
class Testbed {
 public:
  /// Throws an InputError for a job that no layout can run.
  Testbed(const Scenario& scenario, const Cluster& cluster, const Workers& workers);

  const ServingJob& job() const { return job_; }
  const std::shared_ptr<const Fabric>& fabric() const { return fabric_; }
  /// Of the fabric, those that a job may use.
  int gpus() const { return gpus_; }

  /// On another fabric, which must have the same kinds of GPU, and with each step `slowdown` times as long.
  /// Nothing if it does not fit, or cannot run there.
  std::optional<StartedLayout> start(const ServingLayout& layout, int thread, std::shared_ptr<const Fabric> fabric,
                                     double slowdown = 1) const;
  std::optional<StartedLayout> start(const ServingLayout& layout, int thread) const {
    return start(layout, thread, fabric_);
  }
  /// The job as it is written. Throws an InputError if it cannot run.
  StartedLayout start_own(int thread) const;

 private:
  ServingJob job_;
  std::optional<Correction> correction_;
  std::shared_ptr<const Fabric> fabric_;
  int gpus_;
  std::vector<SharedKernels> kernels_;  ///< by thread
  Progress progress_;
};

int working_gpus(const Fabric& fabric);

}  // namespace fabricsim
