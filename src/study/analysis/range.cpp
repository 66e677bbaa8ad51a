#include "study/analysis/range.hpp"

#include "study/analysis/step_shares.hpp"

namespace fabricsim {

double spread_of(const JobResult& job) {
  const StepFacts& facts = job.training.value();
  const FrameworkChecks& checked = facts.training.framework.checked;
  const double unchecked = std::sqrt(static_cast<double>(facts.unchecked.size()));
  return std::hypot(std::hypot(checked.spread, facts.gpu_spread), checked.waiting_spread * waiting_share(job),
                    checked.unchecked_spread * unchecked);
}

double margin_between(const JobResult& one, const JobResult& other) {
  const StepFacts& first = one.training.value();
  const StepFacts& second = other.training.value();
  const Framework& framework = first.training.framework;
  const bool is_alike = first.gpu == second.gpu && framework.name == second.training.framework.name;
  return std::expm1((is_alike ? framework.checked.layout_share : 1) * std::hypot(spread_of(one), spread_of(other)));
}

}  // namespace fabricsim
