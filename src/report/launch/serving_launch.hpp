#pragma once

#include "report/launch/launch_settings.hpp"
#include "workload/serving/deployment.hpp"

namespace fabricsim {

/// One replica of one role, as the writers of an engine's options need it.
struct ReplicaLaunch {
  const server::Pool& pool;
  int nodes = 1;
  int node_gpus = 1;

  const Model& model() const { return pool.setup.model; }
  const Serving& serving() const { return pool.setup.serving; }
  const ServingParallel& parallel() const { return pool.setup.parallel; }
  server::Role role() const { return pool.setup.role; }
  /// "bfloat16" or "float16": of the activations, and of weights that are not narrowed.
  std::string wide_type() const;
  /// Whether tokens travel between attention ranks to reach whole experts.
  bool dispatches() const;
  bool has_two_micro_batches() const;
  /// The copies that give each group of experts as many.
  Count redundant_experts() const;
  /// To two digits.
  std::string share_of_memory(Bytes size) const;
};

/// One command, and what to know of it.
struct EngineCommand {
  std::string program;
  Lines options;
  Lines notes;  ///< stand above it as comments
};

struct EngineLauncher {
  std::string name;  ///< as an engine's `launcher` gives it
  std::string tool;
  std::string release;
  EngineCommand (*command)(const ReplicaLaunch&, LaunchSettings&);
};

/// A command for each role that the deployment's replicas have.
LaunchSettings serving_settings(const server::Deployment& deployment, const EngineLauncher& launcher);

LaunchSettings vllm_settings(const server::Deployment& deployment);
LaunchSettings sglang_settings(const server::Deployment& deployment);

}  // namespace fabricsim
