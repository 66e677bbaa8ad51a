#pragma once

#include <string>
#include <vector>

#include "workload/training/setup.hpp"
#include "workload/training/training_step.hpp"

namespace fabricsim::trainer {

/// Each thing in the job that none of the published runs behind its framework has.
std::vector<std::string> unchecked_features(const Setup& setup);

/// Sentences on what the job wastes, what its framework cannot run, and what no measurement has checked.
std::vector<std::string> cautions_of(const Setup& setup, const StepFacts& facts);

}  // namespace fabricsim::trainer
