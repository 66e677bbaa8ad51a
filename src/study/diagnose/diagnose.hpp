#pragma once

#include "core/workers.hpp"
#include "study/diagnose/fit_fault.hpp"

// Why a measured step is slower than the simulated one. docs/diagnosing.md gives the method.
namespace fabricsim {

/// A step that was measured, and its job.
struct MeasuredStep {
  /// The job with these changes. Threads call it at once.
  std::function<Scenario(const KeyChanges&)> scenario_with;
  Seconds time;
};

/// A cause that would explain the gap alone.
struct Explanation {
  std::string cause;
  std::string check;
  Fault fault;          ///< whose settings give `job`
  JobResult job;        ///< as long as the measured step
  double residual = 1;  ///< what the fault leaves to the model's own error, as a factor; it is among the settings
  double weight = 0;    ///< its share of the weights of all explanations
  std::optional<Seconds> second_step;  ///< that it gives in the second run
  bool spares_second = false;          ///< that step is of a run which lacks the faulty part
};

struct RuledOut {
  std::string cause;
  std::string reason;
};

enum class Gap { none, slower, faster };
constexpr auto names_of(Gap /*tag*/) { return std::array{"none", "slower", "faster"}; }

struct Diagnosis {
  Seconds measured;
  JobResult healthy;
  Gap gap = Gap::none;  ///< beyond the range of the simulated step
  std::optional<Seconds> second_measured;
  std::optional<JobResult> second_healthy;
  std::vector<Explanation> explanations;  ///< likeliest first
  std::vector<RuledOut> ruled_out;
  std::vector<RuledOut> untried;  ///< that could not be simulated
  std::vector<std::string> cautions;
};

/// Leaves out any correction that the job has. Throws unless the scenario trains one model.
Diagnosis diagnose(const MeasuredStep& first, const std::optional<MeasuredStep>& second, const Workers& workers);

}  // namespace fabricsim
