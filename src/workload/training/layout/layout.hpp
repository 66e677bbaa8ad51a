#pragma once

#include <optional>
#include <string>

#include "core/error.hpp"
#include "model/model.hpp"
#include "workload/training/layout/rank_order.hpp"
#include "workload/training/training.hpp"

namespace fabricsim {

/// How a job is spread over its GPUs, with no default left open.
struct Layout {
  int tensor = 1;
  int context = 1;
  int data = 1;
  int pipeline = 1;
  int expert = 1;
  int expert_tensor = 1;
  int shard = 1;
  int virtual_stages = 1;
  Schedule schedule = Schedule::one_f_one_b;
  bool sequence_parallel = false;
  int zero = 0;
  Count sequence = 1;  ///< 1 for images
  Count global_batch = 1;
  Count micro_batch = 1;
  RankOrder order = pipeline_outermost;

  int size_of(Degree degree) const {
    return std::array{tensor, context, data, pipeline}[static_cast<std::size_t>(degree)];
  }
  /// Whether the ranks stand as under `pipeline_outermost`, which the place of a degree of 1 does not change.
  bool has_usual_order() const;
  /// The ranks that hold the same dense weights.
  int replicas() const { return context * data; }
  int stage_gpus() const { return tensor * replicas(); }
  int gpus() const { return stage_gpus() * pipeline; }
  int chunks() const { return pipeline * virtual_stages; }
  /// That each pipeline runs in a step.
  Count micro_batches() const { return global_batch / (data * micro_batch); }
  PipelineShape pipeline_shape() const { return {pipeline, virtual_stages, static_cast<int>(micro_batches())}; }
};

/// Why a checked model cannot be trained this way on `gpus` GPUs; nothing if it can. Takes about a microsecond.
std::optional<InputError> layout_problem(const Model& model, const Training& training, int gpus);

/// Fills in the defaults. Throws for a layout that cannot exist, with the nearest ones that can.
Layout layout_of(const Model& model, const Training& training, int gpus);

/// The layers in each chunk of a pipeline, from first to last.
std::vector<int> chunk_layers(const Model& model, const Training& training, int chunks);

/// "tensor 8 x pipeline 4 x data 16, 8 micro-batches of 1, ZeRO 1"
std::string describe(const Layout& layout);

}  // namespace fabricsim
