#pragma once

#include <vector>

#include "graph/task_graph.hpp"
#include "workload/training/schedule/pipeline.hpp"

namespace fabricsim::trainer {

/// The tasks that the next one of a stream waits for.
using Frontier = std::vector<TaskId>;

/// Writes the tasks of a pipeline's passes and sends.
class PassWriter {
 public:
  virtual ~PassWriter() = default;

  /// Adds the pass after `frontier`, and moves that to its end.
  virtual void add_pass(const Pass& pass, Frontier& frontier) = 0;
  /// Adds the send of the pass's result to the neighbouring chunk; `no_task` if there is nothing to send.
  /// A stage that waits for its sends moves `frontier` on.
  virtual TaskId add_send(const Pass& pass, Frontier& frontier) = 0;
};

/// Adds every stage's passes in its order, each after the send that it needs. Returns where each stage ends.
std::vector<Frontier> add_pipeline(const Pipeline& pipeline, PassWriter& writer);

}  // namespace fabricsim::trainer
