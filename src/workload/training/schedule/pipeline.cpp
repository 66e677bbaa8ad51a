#include "workload/training/schedule/pipeline.hpp"

#include <stdexcept>

namespace fabricsim::trainer {
namespace {

constexpr TaskId not_sent_yet = -2;

/// The send that brings each pass its input.
class Arrivals {
 public:
  explicit Arrivals(const PassOrder& order)
      : chunks_(order.chunks()), sends_(std::size_t{2} * chunks_ * order.micro_batches(), not_sent_yet) {}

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
    return (static_cast<std::size_t>(pass.micro_batch) * chunks_ + pass.chunk) * 2 +
           (pass.direction == Direction::forward ? 0 : 1);
  }

  int chunks_;
  std::vector<TaskId> sends_;
};

}  // namespace

std::vector<Frontier> add_pipeline(const PassOrder& order, PassWriter& writer) {
  const int stages = order.stages();
  std::vector<std::vector<Pass>> passes;
  std::vector<int> worth_a_look;
  for (int stage = 0; stage < stages; ++stage) {
    passes.push_back(order.of_stage(stage));
    worth_a_look.push_back(stages - 1 - stage);
  }
  Arrivals arrivals(order);
  std::vector<std::size_t> next(stages, 0);
  std::vector<Frontier> frontiers(stages);
  // A task may depend only on earlier ones, so a stage goes on until it needs a send that is not yet written.
  while (!worth_a_look.empty()) {
    const int stage = worth_a_look.back();
    worth_a_look.pop_back();
    const std::size_t before = next[stage];
    for (; next[stage] < passes[stage].size(); ++next[stage]) {
      const Pass& pass = passes[stage][next[stage]];
      const TaskId input = arrivals.input_of(pass);
      if (input == not_sent_yet) {
        break;
      }
      frontiers[stage].push_back(input);
      writer.add_pass(pass, frontiers[stage]);
      arrivals.send(pass, writer, frontiers[stage]);
    }
    if (next[stage] > before) {
      worth_a_look.push_back((stage + stages - 1) % stages);
      worth_a_look.push_back((stage + 1) % stages);
    }
  }
  for (int stage = 0; stage < stages; ++stage) {
    if (next[stage] < passes[stage].size()) {
      throw std::logic_error("the pipeline's schedule deadlocks");
    }
  }
  return frontiers;
}

}  // namespace fabricsim::trainer
