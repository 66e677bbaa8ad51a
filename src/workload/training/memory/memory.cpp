#include "workload/training/memory/memory.hpp"

#include <algorithm>
#include <limits>

#include "workload/training/data_parallel.hpp"

namespace fabricsim::trainer {
namespace {

struct Alive {
  Bytes activations;
  Bytes logits;

  Bytes total() const { return activations + logits; }
};

/// What one micro-batch leaves behind in a chunk, and the most that one of its blocks needs for a moment.
struct ChunkMemory {
  Alive kept;
  Alive working;
  Weights largest;
};

ChunkMemory chunk_memory(const StepPlan& plan, BlockRange range) {
  ChunkMemory memory;
  for (int position = range.first; position < range.end; ++position) {
    const Block& block = plan.network.at(position);
    memory.kept.activations += block.kept;
    memory.kept.logits += block.kept_logits;
    memory.working.activations = std::max(memory.working.activations, block.working);
    memory.working.logits += block.working_logits;
    if (block.weights.all.total() > memory.largest.all.total()) {
      memory.largest = block.weights;
    }
  }
  return memory;
}

/// The logits are gone before the first layer's backward pass begins, so only the larger of the two counts.
Alive with_working_set(Alive alive, const ChunkMemory& running) {
  if (running.working.activations > running.kept.logits + running.working.logits) {
    return {alive.activations + running.working.activations, alive.logits - running.kept.logits};
  }
  return {alive.activations, alive.logits + running.working.logits};
}

/// A forward pass adds what it keeps, and the pass that makes the weight gradients frees it.
Alive most_alive(const Pipeline& pipeline, int stage, const std::vector<ChunkMemory>& chunks) {
  const Direction frees = pipeline.rule().splits_backward ? Direction::weight_gradients : Direction::backward;
  Alive alive;
  Alive most;
  for (const Pass& pass : pipeline.passes_of(stage, Extent::opening)) {
    const ChunkMemory& chunk = chunks[pass.chunk];
    if (pass.direction == frees) {
      alive = {alive.activations - chunk.kept.activations, alive.logits - chunk.kept.logits};
    } else if (pass.direction == Direction::forward) {
      alive = {alive.activations + chunk.kept.activations, alive.logits + chunk.kept.logits};
      if (const Alive now = with_working_set(alive, chunk); now.total() > most.total()) {
        most = now;
      }
    }
  }
  return {most.activations, std::max(most.logits, Bytes(0))};
}

/// Sharded blocks are whole while they run: two blocks' weights, one of them prefetched, and one block's gradients.
Bytes sharding_buffers(const Setup& setup, const Weights& largest) {
  if (setup.size_of(Peers::shard) == 1) {
    return Bytes(0);
  }
  const Bytes weights = setup.zero == 3 ? 2 * largest.all.total() * element_size(setup.wide) : Bytes(0);
  return weights + (setup.zero > 1 ? largest.trained.total() * setup.gradient_size() : Bytes(0));
}

StageMemory stage_memory(const StepPlan& plan, int stage, const std::vector<ChunkMemory>& chunks) {
  const Setup& setup = plan.setup;
  const Weights weights = plan.stage_weights(stage);
  const double own_trained = shard_of(setup, weights.trained);
  const Alive alive = most_alive(plan.pipeline, stage, chunks);
  const Bytes sends = setup.layout.pipeline > 1 ? 4 * plan.send_size() : Bytes(0);

  StageMemory memory;
  memory.parts = {
      {"weights", (setup.zero == 3 ? shard_of(setup, weights.all) : weights.all.total()) * element_size(setup.wide)},
      {"gradients", (setup.zero > 1 ? own_trained : weights.trained.total()) * setup.gradient_size()},
      {"optimizer", setup.training.offload == Offload::none ? own_trained * setup.optimizer_state_size() : Bytes(0)},
      {"activations", alive.activations},
      {"logits", alive.logits},
      {"buffers", sends + sharding_buffers(setup, chunks[plan.pipeline.held_by(stage).front().chunk].largest)}};
  for (const MemoryPart& part : memory.parts) {
    memory.peak += part.size;
  }
  const int gpus = setup.layout.stage_gpus();
  memory.capacity = Bytes(std::numeric_limits<double>::max());
  for (const Hardware::Share& share : setup.hardware.gpus_at(stage * gpus, (stage + 1) * gpus)) {
    memory.capacity = std::min(memory.capacity, share.gpu->memory.size);
  }
  memory.reserve = setup.framework.memory.reserve * memory.capacity;
  return memory;
}

}  // namespace

std::vector<StageMemory> memory_of(const StepPlan& plan) {
  std::vector<ChunkMemory> chunks;
  chunks.reserve(plan.chunks.size());
  for (const BlockRange range : plan.chunks) {
    chunks.push_back(chunk_memory(plan, range));
  }
  std::vector<StageMemory> stages;
  stages.reserve(plan.pipeline.stages());
  for (int stage = 0; stage < plan.pipeline.stages(); ++stage) {
    stages.push_back(stage_memory(plan, stage, chunks));
  }
  return stages;
}

Bytes memory_excess(const std::vector<StageMemory>& memory) {
  Bytes most(std::numeric_limits<double>::lowest());
  for (const StageMemory& stage : memory) {
    most = std::max(most, stage.peak + stage.reserve - stage.capacity);
  }
  return most;
}

}  // namespace fabricsim::trainer
