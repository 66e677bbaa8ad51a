#pragma once

#include "report/launch/launch_settings.hpp"
#include "scenario/torchtitan_flavor.hpp"
#include "study/simulate.hpp"
#include "workload/training/layout/layout.hpp"

namespace fabricsim {

/// A simulated job with every default filled in, as the writers of launch settings need it.
struct TrainingLaunch {
  TrainingLaunch(const Scenario& scenario, const JobResult& job);

  Cluster cluster;
  Model model;
  Training training;
  Layout layout;
  std::vector<int> chunk_layers;
  int zero = 0;  ///< the stage in effect
  int gpus_per_node = 1;
  std::optional<TorchtitanFlavor> flavor;

  const Framework& framework() const { return training.framework; }
  Precision precision() const { return training.precision.value_or(Precision::bf16); }
  bool is_fp8_with(Scaling scaling) const { return precision() == Precision::fp8 && training.scaling == scaling; }
  /// Of the weights and activations.
  Precision wide() const { return element_size(precision()) < Bytes(2) ? Precision::bf16 : precision(); }
  bool has_fp32_gradients() const;
  /// The gradients that are reduced together.
  Count bucket_elements() const;
  bool recomputes(Module module) const;
  bool recomputes_some_layers() const;
};

/// Settings with what holds for every launcher: NCCL's environment, and what none of them can do.
LaunchSettings common_settings(const TrainingLaunch& job, Launcher launcher, std::string tool, std::string release);

LaunchSettings megatron_settings(const TrainingLaunch& job);
LaunchSettings torchtitan_toml(const TrainingLaunch& job);
LaunchSettings torchtitan_python(const TrainingLaunch& job);
LaunchSettings deepspeed_json(const TrainingLaunch& job);

}  // namespace fabricsim
