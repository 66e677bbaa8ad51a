#pragma once

#include <functional>
#include <string>
#include <vector>

#include "study/simulate.hpp"

namespace fabricsim {

/// Keys and their values, as `--set` takes them.
using KeyChanges = std::vector<std::pair<std::string, std::string>>;

/// One way for a cause to strike.
struct Fault {
  KeyChanges settings;
  std::string size;  ///< "at 62% of its speed"
  double share = 1;  ///< of its cause's weight: less for a form that takes an unusual setting
};

/// Why a run may be slower than simulated. It has either a few `forms` or, with `sized`, any size.
struct Cause {
  std::string name;
  std::string check;  ///< the command or measurement that would confirm it
  /// How often it is met, against the others. Like `usual_slowdown` it is a judgement, and only orders the list.
  double weight = 1;
  std::string absent;  ///< why this job cannot have it; empty if it can

  std::vector<Fault> forms;
  /// The fault in which the part takes `slowdown` times as long.
  std::function<Fault(double slowdown)> sized;
  double usual_slowdown = 2;  ///< of the part; or of the step, for a cause with forms
  double worst_slowdown = 1;
  bool is_local = false;  ///< it lies in one node, which another run may not have
};

/// `job` is the scenario's own result.
std::vector<Cause> causes_for(const Scenario& scenario, const JobResult& job);

}  // namespace fabricsim
