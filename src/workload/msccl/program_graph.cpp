#include "workload/msccl/program_graph.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "collective/stage.hpp"

namespace fabricsim::msccl {
namespace {

/// The kernel runs the whole program once for each slice of the chunks, and that is what pipelines a chain of
/// forwards. A long run has fewer and larger slices here, which changes only how soon its pipeline fills.
int slices_of(const Program& program, Bytes chunk, Bytes slice) {
  constexpr double most_slices = 32;
  constexpr double most_steps = 20'000;
  const double affordable =
      std::floor(most_steps / static_cast<double>(std::max<std::size_t>(program.steps.size(), 1)));
  return static_cast<int>(std::max(1.0, std::min({std::ceil(chunk / slice), most_slices, affordable})));
}

class ProgramWriter {
 public:
  ProgramWriter(const Program& program, const Fabric& fabric, Group ranks, Bytes chunk)
      : program_(program),
        fabric_(fabric),
        ranks_(ranks),
        chunk_(chunk),
        last_of_block_(program.blocks.size()),
        ends_(program.steps.size(), no_task) {
    for (Rank gpu = 0; gpu < program.gpus; ++gpu) {
      const Delay launch{kernels_of(gpu).launch + costs().start};
      const TaskId started = graph_.add_task(graph_.add_work({"launch", team_of(gpu, gpu), Part::host, launch}));
      for (std::size_t block = 0; block < program.blocks.size(); ++block) {
        if (program.blocks[block].gpu == gpu) {
          last_of_block_[block] = {started};
        }
      }
    }
  }

  /// A step that only waits, or only takes a message off the wire, needs no task: its block's next one waits instead.
  void add(int index, int sender, bool is_awaited) {
    const Step& step = program_.steps[index];
    std::vector<TaskId>& waits = last_of_block_[step.block];
    if (step.awaited) {
      waits.push_back(ends_[*step.awaited]);
    }
    if (step.action.receives) {
      waits.push_back(ends_[sender]);
    }
    const bool works = step.action.sends || step.action.reads_source;
    if (works || is_awaited) {
      ends_[index] = graph_.add_task(work_of(step, works ? step.count : 0), waits);
      waits = {ends_[index]};
    }
  }

  TaskGraph graph() && { return std::move(graph_); }

 private:
  const ProtocolCosts& costs() const { return of_protocol(fabric_.cluster().library, program_.protocol); }

  const KernelCosts& kernels_of(Rank gpu) const {
    return fabric_.cluster().library.kernels_on(fabric_.gpu_kinds()[fabric_.gpu_kind(ranks_[gpu])].architecture);
  }

  TeamId team_of(Rank from, Rank to) {
    const auto [team, is_new] = teams_.try_emplace({from, to});
    if (is_new) {
      team->second =
          graph_.add_team(from == to ? Team{"GPU", {ranks_[from]}} : Team{"pair", {ranks_[from], ranks_[to]}, 2});
    }
    return team->second;
  }

  WorkId work_of(const Step& step, int chunks) {
    const Block& block = program_.blocks[step.block];
    const TeamId team = team_of(block.gpu, step.action.sends ? *block.sends_to : block.gpu);
    const auto [known, is_new] = works_.try_emplace({team, chunks});
    if (!is_new) {
      return known->second;
    }
    const Bytes size = chunks * chunk_;
    Work work{"copy", team, Part::communication, Delay{size / (kernels_of(block.gpu).channel_rate * costs().speed)}};
    if (step.action.sends) {
      work.name = "send";
      work.action =
          Collective{.operation = Operation::send, .size = size, .protocol = program_.protocol, .is_step = true};
    }
    return known->second = graph_.add_work(std::move(work));
  }

  const Program& program_;
  const Fabric& fabric_;
  Group ranks_;
  Bytes chunk_;
  TaskGraph graph_;
  std::map<std::pair<Rank, Rank>, TeamId> teams_;
  std::map<std::pair<TeamId, int>, WorkId> works_;
  std::vector<std::vector<TaskId>> last_of_block_;  ///< what each block's next task waits for
  std::vector<TaskId> ends_;                        ///< of each step, in the slice being written
};

}  // namespace

TaskGraph program_graph(const Program& program, const StepOrder& order, const Fabric& fabric, Group ranks, Bytes size) {
  const Library& library = fabric.cluster().library;
  const Bytes chunk = size / program.chunks;
  const int slices = slices_of(program, chunk, of_protocol(library, program.protocol).slice);
  std::vector<bool> is_awaited(program.steps.size());
  for (const Step& step : program.steps) {
    if (step.awaited) {
      is_awaited[*step.awaited] = true;
    }
  }
  ProgramWriter writer(program, fabric, ranks, chunk / slices);
  for (int slice = 0; slice < slices; ++slice) {
    for (const int step : order.steps()) {
      writer.add(step, order.sender_of(step), is_awaited[step]);
    }
  }
  return std::move(writer).graph();
}

}  // namespace fabricsim::msccl
