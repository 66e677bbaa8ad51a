#pragma once

#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "support/scenarios.hpp"
#include "workload/training/bounds/step_estimator.hpp"

namespace fabricsim {

/// A transformer small enough to simulate rank by rank, on one DGX H100. Tests change it with settings.
inline constexpr const char* small_job = R"(
cluster: {node: dgx-h100, nodes: 1}
model: {layers: 8, hidden: 2048, heads: 16, kv_heads: 8, ffn: 8192, gated: true, vocab: 32768}
training: {sequence: 2048, global_batch: 32}
)";

/// One training step's graph and facts.
struct TrainedStep {
  explicit TrainedStep(const std::vector<std::string>& settings, const std::string& yaml = small_job);

  double time(Folding folding = Folding::folded) const { return run_graph(fabric, graph, folding).end.value(); }
  StepEstimator estimator() const { return {fabric, ranks, model}; }

  /// The sum of a part's kernels on one GPU of a stage, run alone.
  double kernel_time(Part part, int stage = 0) const;
  /// The sum of the sizes of the collectives that a work's name stands for, over all stages; and their number.
  double bytes_of(const std::string& name) const;
  int count_of(const std::string& name) const;
  double memory(const std::string& part, int stage = 0) const;

  Scenario scenario;
  Model model;
  Fabric fabric;
  std::vector<Rank> ranks;
  TaskGraph graph;
  StepFacts facts;
};

/// The message that the settings are refused with; empty if they are not.
std::string refusal_of(const std::vector<std::string>& settings, const std::string& yaml = small_job);

/// `settings`, and then `more`.
std::vector<std::string> with(std::vector<std::string> settings, const std::vector<std::string>& more);

/// Settings that take the host out of a step.
inline const std::vector<std::string> free_host{
    "training.framework.host={launch: 0 s, expert_launch: 0 s, collective_wait: 0 s, send_wait: 0 s, step: 0 s, "
    "jitter: 0 s, variation: 0}"};

}  // namespace fabricsim
