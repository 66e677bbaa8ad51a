#include "workload/training/schedule/pass_writer.hpp"

#include <stdexcept>

namespace fabricsim::trainer {
namespace {

constexpr TaskId not_sent_yet = -2;

/// The send that brings each pass its input.
class Arrivals {
 public:
  explicit Arrivals(const Pipeline& pipeline)
      : chunks_(pipeline.chunks()),
        lanes_(pipeline.lanes()),
        sends_(std::size_t{2} * chunks_ * lanes_ * pipeline.lane_micro_batches(), not_sent_yet) {}

  TaskId input_of(const Pass& pass) const {
    const int first_chunk = pass.direction == Direction::forward ? 0 : chunks_ - 1;
    return pass.direction == Direction::weight_gradients || pass.chunk == first_chunk ? no_task
                                                                                      : sends_[index_of(pass)];
  }

  void send(Pass pass, PassWriter& writer, Frontier& frontier) {
    const int receiver = pass.chunk + (pass.direction == Direction::forward ? 1 : -1);
    if (pass.direction != Direction::weight_gradients && receiver >= 0 && receiver < chunks_) {
      const TaskId task = writer.add_send(pass, frontier);
      pass.chunk = receiver;
      sends_[index_of(pass)] = task;
    }
  }

 private:
  std::size_t index_of(const Pass& pass) const {
    return ((static_cast<std::size_t>(pass.micro_batch) * lanes_ + pass.lane) * chunks_ + pass.chunk) * 2 +
           (pass.direction == Direction::forward ? 0 : 1);
  }

  int chunks_;
  int lanes_;
  std::vector<TaskId> sends_;
};

/// How far a stage's list has been written.
class StageProgress {
 public:
  explicit StageProgress(std::vector<Pass> passes) : passes_(std::move(passes)) {}

  bool is_done() const { return next_ == passes_.size(); }
  const Frontier& frontier() const { return frontier_; }

  /// A task may depend only on earlier ones, so this goes on until it needs a send that is not yet written.
  /// Returns whether it wrote anything.
  bool write(Arrivals& arrivals, PassWriter& writer) {
    const std::size_t before = next_;
    for (; !is_done() && arrivals.input_of(passes_[next_]) != not_sent_yet; ++next_) {
      const Pass& pass = passes_[next_];
      if (pass.beside > 0) {
        branch_ = frontier_;
        branch_end_ = next_ + pass.beside;
      }
      Frontier& stream = pass.beside > 0 ? branch_ : frontier_;
      stream.push_back(arrivals.input_of(pass));
      writer.add_pass(pass, stream);
      arrivals.send(pass, writer, stream);
      if (next_ == branch_end_) {
        frontier_.insert(frontier_.end(), branch_.begin(), branch_.end());
      }
    }
    return next_ > before;
  }

 private:
  std::vector<Pass> passes_;
  std::size_t next_ = 0;
  Frontier frontier_;
  Frontier branch_;  ///< of a pass that runs beside those up to `branch_end_`
  std::size_t branch_end_ = 0;
};

}  // namespace

std::vector<Frontier> add_pipeline(const Pipeline& pipeline, PassWriter& writer) {
  const int stages = pipeline.stages();
  std::vector<StageProgress> progress;
  std::vector<int> worth_a_look;
  for (int stage = 0; stage < stages; ++stage) {
    progress.emplace_back(pipeline.passes_of(stage));
    worth_a_look.push_back(stages - 1 - stage);
  }
  Arrivals arrivals(pipeline);
  while (!worth_a_look.empty()) {
    const int stage = worth_a_look.back();
    worth_a_look.pop_back();
    if (progress[stage].write(arrivals, writer)) {
      worth_a_look.push_back((stage + stages - 1) % stages);
      worth_a_look.push_back((stage + 1) % stages);
    }
  }
  std::vector<Frontier> frontiers;
  for (const StageProgress& stage : progress) {
    if (!stage.is_done()) {
      throw std::logic_error("the pipeline's schedule deadlocks");
    }
    frontiers.push_back(stage.frontier());
  }
  return frontiers;
}

}  // namespace fabricsim::trainer
