#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "collective/traffic.hpp"

namespace fabricsim {

using TeamId = std::int32_t;
using WorkId = std::int32_t;
using TaskId = std::int32_t;

/// Stands in a list of dependencies for "nothing to wait for".
inline constexpr TaskId no_task = -1;

/// Distinct ranks that run the same tasks, such as a pipeline stage. For communication they are cut into consecutive
/// groups of `group_size`, each of which runs its own copy: a stage's tensor groups, or the pairs between two stages.
struct Team {
  std::string name;
  std::vector<Rank> ranks;
  int group_size = 1;

  int group_count() const { return static_cast<int>(ranks.size()) / group_size; }
  Group group(int index) const {
    return Group(ranks).subspan(static_cast<std::size_t>(index) * group_size, group_size);
  }
};

/// Holds the GPU, which computes one task at a time. Slower on a degraded GPU, and beside a collective.
struct Compute {
  std::vector<Seconds> by_gpu_kind;  ///< at full speed, for each of Fabric::gpu_kinds()
  double memory_bound = 0;   ///< the share of that time that a collective slows by taking DRAM bandwidth, not SMs
  bool is_measured = false;  ///< a time that the user states, which collectives leave as it is
};

/// Holds nothing: the host's time, or a fixed wait.
struct Delay {
  Seconds time;
};

/// The share of a step that work counts toward.
enum class Part {
  forward,
  backward,
  recompute,
  optimizer,
  compute,
  host,
  tensor_communication,
  context_communication,
  expert_communication,
  pipeline_communication,
  data_communication,
  offload,
  overlapped_communication,  ///< no work has it: what compute loses to the collectives beside it
  variation,                 ///< healthy GPUs differ a little, and a step waits for the slowest
  communication,
  pipeline_bubble,  ///< no work has it: waiting for another team
  stragglers        ///< no work has it: waiting for slower ranks of the same team
};
constexpr auto names_of(Part /*tag*/) {
  return std::array{"forward",
                    "backward",
                    "recompute",
                    "optimizer",
                    "compute",
                    "host",
                    "tensor_communication",
                    "context_communication",
                    "expert_communication",
                    "pipeline_communication",
                    "data_communication",
                    "offload",
                    "overlapped_communication",
                    "variation",
                    "communication",
                    "pipeline_bubble",
                    "stragglers"};
}

/// Something that a team does, perhaps thousands of times in a step.
struct Work {
  std::string name;
  TeamId team = 0;
  Part part = Part::compute;
  std::variant<Compute, Collective, Delay> action;
};

/// What a step does, with one program for each team and never one for each rank.
///
/// A task runs its work once on every rank of the team. On each rank it waits for its dependencies on that same rank;
/// a dependency whose team lacks the rank does not hold it. A group's collective starts when all its ranks are ready,
/// and ends on all at once. So a send, whose team holds both ends, carries a dependency from one stage to the next,
/// and a stream is a chain of dependencies. Tasks depend only on earlier ones, so there is never a cycle.
class TaskGraph {
 public:
  TeamId add_team(Team team);
  WorkId add_work(Work work);
  /// Throws an InputError past `limits::tasks`.
  TaskId add_task(WorkId work, std::span<const TaskId> after);
  TaskId add_task(WorkId work, std::initializer_list<TaskId> after = {}) {
    return add_task(work, std::span(after.begin(), after.size()));
  }
  /// As add_task, but every rank waits until the dependencies have ended on all of theirs.
  TaskId add_task_after_all(WorkId work, std::span<const TaskId> after);

  const std::vector<Team>& teams() const { return teams_; }
  const std::vector<Work>& works() const { return works_; }
  int task_count() const { return static_cast<int>(tasks_.size()); }
  /// The tasks that run the work.
  Count runs_of(WorkId work) const { return runs_[work]; }
  WorkId work_id(TaskId task) const { return tasks_[task].work; }
  const Work& work(TaskId task) const { return works_[work_id(task)]; }
  bool waits_for_all_ranks(TaskId task) const { return tasks_[task].waits_for_all_ranks; }
  std::span<const TaskId> after(TaskId task) const {
    const std::uint32_t first = task == 0 ? 0 : tasks_[task - 1].dependencies_end;
    return std::span(dependencies_).subspan(first, tasks_[task].dependencies_end - first);
  }

 private:
  struct Task {
    WorkId work = 0;
    std::uint32_t dependencies_end = 0;
    bool waits_for_all_ranks = false;
  };

  std::vector<Team> teams_;
  std::vector<Work> works_;
  std::vector<Count> runs_;
  std::vector<Task> tasks_;
  std::vector<TaskId> dependencies_;
};

}  // namespace fabricsim
