#pragma once

#include <optional>
#include <vector>

#include "fabric/ranks.hpp"
#include "workload/training/bounds/step_estimator.hpp"

namespace fabricsim {

/// A StepEstimator over the job's GPUs for each thread, made when that thread first asks.
class Estimators {
 public:
  Estimators(const Fabric& fabric, const Model& model, int threads, bool in_lockstep = false)
      : fabric_(fabric), model_(model), estimators_(threads), in_lockstep_(in_lockstep) {}

  StepEstimator& of(int thread) {
    std::optional<StepEstimator>& estimator = estimators_[thread];
    if (!estimator) {
      estimator.emplace(fabric_, working_ranks(fabric_), model_, in_lockstep_);
    }
    return *estimator;
  }

 private:
  const Fabric& fabric_;
  const Model& model_;
  std::vector<std::optional<StepEstimator>> estimators_;
  bool in_lockstep_;
};

}  // namespace fabricsim
