#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/model.hpp"
#include "workload/serving/serving.hpp"
#include "workload/tasks/user_tasks.hpp"
#include "workload/training/training.hpp"

namespace fabricsim {

struct Trace;

struct TrainingJob {
  Model model;
  Training training;
};

struct TaskList {
  std::vector<UserTask> tasks;
};

struct TraceReplay {
  std::shared_ptr<const Trace> trace;
};

/// What a measured step showed the simulation to miss. `simulate` multiplies the job's times by `factor`.
struct Correction {
  double factor = 1;
  std::string label;
};
inline constexpr double widest_correction = 100;

/// What runs on a cluster.
struct Workload {
  std::variant<TrainingJob, TaskList, TraceReplay, ServingJob> work;
  std::optional<Correction> correction;
};

}  // namespace fabricsim
