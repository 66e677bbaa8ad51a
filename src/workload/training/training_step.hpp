#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "graph/task_graph.hpp"
#include "model/model.hpp"
#include "workload/training/layout/job_spread.hpp"
#include "workload/training/training.hpp"

namespace fabricsim {

struct MemoryPart {
  std::string name;  ///< in snake case: "weights", "gradients", "optimizer", "activations", "logits", "buffers"
  Bytes size;
};

/// What one GPU of a pipeline stage holds at its peak.
struct StageMemory {
  std::vector<MemoryPart> parts;
  Bytes peak;      ///< the sum of the parts
  Bytes reserve;   ///< the allocator's; counts toward `fits` and not toward `peak`
  Bytes capacity;  ///< of the stage's smallest GPU
  Bytes reserved;  ///< what the allocator holds at the peak
  Bytes host;      ///< that is offloaded to the fullest of the stage's nodes
  std::optional<Bytes> host_capacity;

  Bytes gpu_excess() const { return peak + reserve - capacity; }
  bool host_fits() const { return host <= host_capacity.value_or(host); }
  /// By how much a GPU or else its host is over its capacity; zero or less if both fit.
  Bytes excess() const {
    return gpu_excess() > Bytes(0) || host_fits() ? gpu_excess() : host - host_capacity.value_or(host);
  }
  bool fits() const { return excess() <= Bytes(0); }
};

enum class KernelKind { attention, dense_gemms, experts, other };
constexpr auto names_of(KernelKind /*tag*/) { return std::array{"attention", "dense_gemms", "experts", "other"}; }
using KernelTimes = std::array<Seconds, names_of(KernelKind{}).size()>;

/// All that is known of a step before it runs.
struct StepFacts {
  Training training;  ///< with every default filled in
  int gpus = 0;
  std::string gpu;  ///< its name, or those of all kinds
  Count parameters = 0;
  Count active_parameters = 0;  ///< that one token passes through
  Count vision_parameters = 0;  ///< which `parameters` leaves out
  Count samples = 0;
  Count tokens = 0;                    ///< 0 for a model of images
  Flops model_flops;                   ///< forward and backward, without recomputation
  FlopRate peak_flops;                 ///< of all the GPUs in use; MFU is model_flops / (step time x peak_flops)
  std::string layout;                  ///< "tensor 8 x pipeline 4 x data 16, 8 micro-batches of 1, ZeRO 1"
  std::vector<TeamId> stages;          ///< the teams that compute, in pipeline order
  std::vector<StageMemory> memory;     ///< for each stage
  std::string memory_advice;           ///< where it does not fit: what would
  std::vector<std::string> cautions;   ///< sentences: idle GPUs, what was never checked against measurements
  std::vector<std::string> unchecked;  ///< each thing in the job that no published run has
  KernelTimes kernels{};               ///< of the passes of the stage that computes longest, each run alone
  JobSpread spread;
  bool can_add_virtual_stages = false;
  double gpu_spread = 0;  ///< the widest `evidence.spread` of its GPUs
};

/// Adds one training step on `ranks` to the graph, which may hold other jobs. Throws for a layout that cannot exist.
StepFacts add_training_step(TaskGraph& graph, const Fabric& fabric, std::span<const Rank> ranks, const Model& model,
                            const Training& training);

}  // namespace fabricsim
