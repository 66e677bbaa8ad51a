#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/enum_names.hpp"
#include "core/quantity.hpp"
#include "model/recipe.hpp"
#include "workload/training/schedule/schedule.hpp"

namespace fabricsim {

/// bf16 has too few digits to sum gradients in, so some frameworks widen them for it and not for fp16.
enum class Fp32Gradients { never, with_bf16, always };
constexpr auto names_of(Fp32Gradients /*tag*/) { return std::array{"never", "with-bf16", "always"}; }

/// Whose flags start a job of the framework.
enum class Launcher { none, megatron, deepspeed, torchtitan };
constexpr auto names_of(Launcher /*tag*/) { return std::array{"none", "megatron", "deepspeed", "torchtitan"}; }

/// The layouts that a framework can run. A search keeps to them; a job that goes beyond them gets a caution.
struct FrameworkSupport {
  bool tensor = false;
  bool sequence_parallel = false;
  bool context = false;
  bool expert = false;
  bool hybrid_sharding = false;
  std::vector<Schedule> schedules;  ///< none: no pipelines
  std::vector<int> zero;
  int pipeline_zero = 1;
  std::vector<Recompute> recompute;
  std::vector<Module> recompute_modules;
  bool dense_activation = true;

  bool recomputes(Module module, bool has_experts) const {
    return std::ranges::count(recompute_modules, module) > 0 &&
           (module != Module::activation || dense_activation || has_experts);
  }
};

/// What a job gets for the keys of `training` that it leaves out.
struct FrameworkDefaults {
  int zero = 0;
  bool sequence_parallel = false;
  bool flash_attention = true;
  bool dropout = false;
};

struct FrameworkOverlap {
  TensorOverlap tensor = TensorOverlap::none;
  double tensor_share = 1;
  bool gradients = true;
  bool weights = true;
  bool pipeline = false;
  bool experts = false;
  double expert_share = 1;
};

struct FrameworkCommunication {
  Bytes bucket = 25 * mebibyte;
  Bytes bucket_per_rank;
  Seconds arrival_spread;
  double overlapped_speed = 1;
  double staged_share = 0;
  double network_time = 1;
  bool reduce_scatter = true;
  bool shard_logits = true;
  bool scatter_sends = false;
  bool balance_stages = false;
  bool deduplicate_dispatch = false;
  std::optional<bool> narrow_dispatch;
  bool narrow_gathers = false;
};

struct FrameworkMemory {
  Fp32Gradients fp32_gradients = Fp32Gradients::never;
  double kept_activations = 1;
  bool narrow_activation_inputs = false;
  bool whole_pipeline_gradients = false;
  bool loss_in_place = true;
  bool moments_follow_weights = false;
  double offload_share = 1;
  double fragments = 0.7;
  double reserve = 0.07;
};

struct FrameworkHost {
  Seconds launch;
  Seconds expert_launch;
  Seconds collective_wait;
  Seconds send_wait;
  Seconds step;
  Seconds jitter;
  double variation = 0;
  Bandwidth optimizer_bandwidth = 100 * gigabyte_per_second;

  /// What a step of so many GPUs waits for the slowest, as a share of one's kernels: the expected largest of as many
  /// normal draws, within 5% by Blom's position and Tukey's approximation of the quantile.
  double variation_among(int gpus) const {
    const double share = (gpus - 0.375) / (gpus + 0.25);
    return variation * 4.91 * (std::pow(share, 0.14) - std::pow(1 - share, 0.14));
  }
};

/// The published runs that a framework's constants were held against.
struct FrameworkChecks {
  std::vector<std::string> gpus;
  int most_gpus = 0;
  double spread = 0.12;
  double waiting_spread = 0.2;
  double unchecked_spread = 0.08;
  double layout_share = 0.35;
};

/// What a training framework overlaps, fuses, buckets and keeps. Each field's key says what it means.
struct Framework {
  std::string name;
  Launcher launcher = Launcher::none;
  FrameworkSupport supports;
  FrameworkDefaults defaults;
  FrameworkOverlap overlap;
  FrameworkKernels kernels;
  FrameworkCommunication communication;
  FrameworkMemory memory;
  FrameworkHost host;
  FrameworkChecks checked;
};

}  // namespace fabricsim
