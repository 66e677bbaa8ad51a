#include "graph/task_graph.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "core/format.hpp"
#include "core/limits.hpp"

namespace fabricsim {

TeamId TaskGraph::add_team(Team team) {
  if (team.ranks.empty() || team.group_size < 1 || team.ranks.size() % team.group_size != 0) {
    throw std::invalid_argument("a team needs a whole number of groups: " + team.name);
  }
  teams_.push_back(std::move(team));
  return static_cast<TeamId>(teams_.size()) - 1;
}

WorkId TaskGraph::add_work(Work work) {
  works_.push_back(std::move(work));
  runs_.push_back(0);
  return static_cast<WorkId>(works_.size()) - 1;
}

TaskId TaskGraph::add_task(WorkId work, std::span<const TaskId> after) {
  if (task_count() >= limits::tasks) {
    throw LimitError(fmt::format("the step has more than the limit of {} tasks; use fewer micro-batches or layers",
                                 with_commas(limits::tasks)));
  }
  for (const TaskId earlier : after) {
    if (earlier >= task_count()) {
      throw std::invalid_argument("a task may depend only on earlier tasks");
    }
    if (earlier != no_task) {
      dependencies_.push_back(earlier);
    }
  }
  ++runs_[work];
  tasks_.push_back({work, static_cast<std::uint32_t>(dependencies_.size())});
  return task_count() - 1;
}

TaskId TaskGraph::add_task_after_all(WorkId work, std::span<const TaskId> after) {
  const TaskId task = add_task(work, after);
  tasks_.back().waits_for_all_ranks = true;
  return task;
}

}  // namespace fabricsim
