#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/file_path.hpp"
#include "core/parse.hpp"
#include "fabric/cluster.hpp"
#include "model/model.hpp"
#include "scenario/key.hpp"
#include "scenario/operations.hpp"
#include "scenario/origins.hpp"
#include "workload/tasks/user_tasks.hpp"
#include "workload/training/training.hpp"

namespace fabricsim {

inline constexpr std::string_view job_catalog = "workloads";

struct Trace;

/// What a measured step showed the simulation to miss. `simulate` multiplies the job's times by `factor`.
struct Correction {
  double factor = 1;
  std::string label;
};
inline constexpr double widest_correction = 100;

/// What runs on a cluster: a model in training, the user's own tasks, or a recorded trace.
struct Workload {
  std::optional<Model> model;
  Training training;
  std::vector<UserTask> tasks;
  std::optional<FilePath> chakra;
  std::optional<FilePath> chakra_groups;
  std::shared_ptr<const Trace> trace;  ///< what the reader found in the files of `chakra`
  std::optional<Correction> correction;
};

/// One of several workloads that share a fabric.
struct Job {
  std::string name;
  IndexList nodes;
  Workload workload;
};

struct Scenario {
  int version = 1;
  std::string name;
  std::optional<Count> seed;  ///< the reader copies it to the cluster, which a preset replaces whole
  Cluster cluster;
  Workload workload;
  std::vector<Job> jobs;
  Operations operations;
  std::shared_ptr<const Origins> origins = std::make_shared<Origins>();
};

Keys keys_of(Scenario& scenario);

}  // namespace fabricsim
