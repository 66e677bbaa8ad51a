#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "scenario/scenario.hpp"
#include "study/analysis/breakdown.hpp"
#include "study/analysis/traffic_summary.hpp"
#include "workload/training/training_step.hpp"

namespace fabricsim {

struct TaskTimes {
  std::string name;
  Seconds start;
  Seconds end;
};

/// The steps of a job over several draws of a scattered placement or a spread of speeds.
struct Scattering {
  int draws = 0;
  Seconds fastest;
  Seconds slowest;
  bool draws_speeds = false;
};

/// What became of one workload.
struct JobResult {
  std::string name;
  int gpus = 0;
  Seconds step_time;
  Breakdown breakdown;
  std::string bottleneck;  ///< a sentence
  std::vector<CollectiveUse> collectives;
  std::optional<StepFacts> training;
  std::vector<TaskTimes> tasks;          ///< the user's own
  TaskRange graph_tasks;                 ///< of its first step
  std::optional<Correction> correction;  ///< already in the step time, its parts and the tasks; not in the timeline
  double timeline_scale = 1;             ///< from the timeline's times to these
  int steps = 1;                         ///< that it ran beside other jobs; its times are their mean
  std::optional<Scattering> scattering;
};

/// Multiplies the step, its parts and its tasks.
void scale_times(JobResult& job, double factor);

struct Simulation {
  std::vector<JobResult> jobs;  ///< one, unless the scenario has `jobs`
  std::vector<BusyLink> busiest_links;
  std::vector<std::string> cautions;
  TaskGraph graph;
  Timeline timeline;
};

/// The one path from a scenario to its answer. Threads may call it at once.
Simulation simulate(const Scenario& scenario, Folding folding = Folding::folded, const Progress& progress = {});

/// For a search that tries many workloads on one cluster. Of a scattered placement it runs one draw.
Simulation simulate(const Fabric& fabric, const Workload& workload, Folding folding = Folding::folded,
                    const Progress& progress = {});

/// The same job, or nothing where it shows early that its step would be longer than `limit`.
std::optional<JobResult> simulate_within(const Fabric& fabric, const Workload& workload, Seconds limit,
                                         const Progress& progress = {});

/// Of the job that ends last.
Seconds step_time_of(const Simulation& simulation);

// Of a job that trains a model.
double mfu(const StepFacts& facts, Seconds step_time);
/// Of `training.tokens`, with no failure or checkpoint; nothing if the job names none.
std::optional<Seconds> time_to_train(const StepFacts& facts, Seconds step_time);
/// The stage with the least room to spare.
const StageMemory& fullest_stage(const StepFacts& facts);
/// The stage on the node whose host is over its capacity, or else holds most.
const StageMemory& fullest_host(const StepFacts& facts);

}  // namespace fabricsim
