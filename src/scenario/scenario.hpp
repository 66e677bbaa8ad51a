#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/parse.hpp"
#include "fabric/cluster.hpp"
#include "scenario/key.hpp"
#include "scenario/operations.hpp"
#include "scenario/origins.hpp"
#include "scenario/written_workload.hpp"

namespace fabricsim {

inline constexpr std::string_view job_catalog = "workloads";

/// One of several workloads that share a fabric.
struct Job {
  std::string name;
  IndexList nodes;
  WrittenWorkload workload;
};

struct Scenario {
  int version = 1;
  std::string name;
  std::optional<Count> seed;             ///< the reader copies it to the cluster, which a preset replaces whole
  std::optional<std::string> placement;  ///< copied likewise
  Cluster cluster;
  WrittenWorkload workload;
  std::vector<Job> jobs;
  Operations operations;
  std::shared_ptr<const Origins> origins = std::make_shared<Origins>();
};

Keys keys_of(Scenario& scenario);

}  // namespace fabricsim
