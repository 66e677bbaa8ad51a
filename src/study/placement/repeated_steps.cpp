#include "study/placement/repeated_steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/format.hpp"
#include "core/limits.hpp"

namespace fabricsim {
namespace {

/// A job that falls short by this share of the slowest step is taken to have lasted.
constexpr double negligible_shortfall = 0.005;

Seconds end_of_tasks(const Timeline& timeline, TaskRange tasks) {
  Seconds end;
  for (TaskId task = tasks.first; task < tasks.end; ++task) {
    for (const Span& span : timeline.spans_of(task)) {
      end = std::max(end, span.end);
    }
  }
  return end;
}

Seconds end_of_step(const Timeline& timeline, TaskRange first_step, int step) {
  const TaskId end = tasks_of_steps(first_step, step).end;
  return end_of_tasks(timeline, {end - (first_step.end - first_step.first), end});
}

std::vector<Rank> ranks_at_work(const TaskGraph& graph, TaskRange tasks) {
  std::vector<bool> is_used(graph.teams().size());
  for (TaskId task = tasks.first; task < tasks.end; ++task) {
    is_used[graph.work(task).team] = true;
  }
  std::vector<Rank> ranks;
  for (std::size_t team = 0; team < is_used.size(); ++team) {
    if (is_used[team]) {
      ranks.insert(ranks.end(), graph.teams()[team].ranks.begin(), graph.teams()[team].ranks.end());
    }
  }
  std::ranges::sort(ranks);
  ranks.erase(std::unique(ranks.begin(), ranks.end()), ranks.end());
  return ranks;
}

/// Jobs have nodes of their own, so they can meet only between nodes.
bool can_meet(const Fabric& fabric, const Timeline& timeline) {
  return std::ranges::any_of(timeline.links, [&](const LinkUse& use) {
    return !fabric.is_inside_node(use.first) && fabric.can_fill(use.first) && use.bytes > Bytes();
  });
}

}  // namespace

void repeat_step(TaskGraph& graph, TaskRange step, int steps) {
  if (steps == 1) {
    return;
  }
  const TeamId team = graph.add_team({"the whole job", ranks_at_work(graph, step)});
  const WorkId start = graph.add_work({"next step", team, Part::host, Delay{}});
  // A dependency holds only the ranks of its own team, so each team has its own first and last tasks.
  std::vector<bool> is_first(step.end - step.first, true);
  std::vector<TaskId> last(is_first.size());
  std::iota(last.begin(), last.end(), step.first);
  for (TaskId task = step.first; task < step.end; ++task) {
    for (const TaskId earlier : graph.after(task)) {
      if (graph.work(earlier).team == graph.work(task).team) {
        is_first[task - step.first] = false;
        last[earlier - step.first] = no_task;
      }
    }
  }
  std::erase(last, no_task);
  for (int repeat = 1; repeat < steps; ++repeat) {
    const TaskId started = graph.add_task_after_all(start, last);
    for (TaskId task = step.first; task < step.end; ++task) {
      std::vector<TaskId> after{is_first[task - step.first] ? started : no_task};
      for (const TaskId earlier : graph.after(task)) {
        after.push_back(earlier - step.first + started + 1);
      }
      graph.waits_for_all_ranks(task) ? graph.add_task_after_all(graph.work_id(task), after)
                                      : graph.add_task(graph.work_id(task), after);
    }
    for (TaskId& task : last) {
      task += step.end - step.first + 1;
    }
  }
}

TaskRange tasks_of_steps(TaskRange step, int steps) {
  return {step.first, step.end + (steps - 1) * (step.end - step.first + 1)};
}

int steps_beside_all(const Timeline& timeline, const JobResult& job, std::span<const TaskRange> first_steps) {
  if (job.steps == 1) {
    return 1;
  }
  Seconds slowest;
  for (const TaskRange& step : first_steps) {
    slowest = std::max(slowest, end_of_tasks(timeline, step));
  }
  int steps = job.steps;
  while (steps > 1 && end_of_step(timeline, job.graph_tasks, steps) > slowest) {
    --steps;
  }
  return steps;
}

std::vector<int> steps_to_last(const Fabric& fabric, Simulation& simulation) {
  const Timeline& timeline = simulation.timeline;
  Seconds slowest;
  for (const JobResult& job : simulation.jobs) {
    slowest = std::max(slowest, end_of_tasks(timeline, job.graph_tasks));
  }
  const bool meet = can_meet(fabric, timeline);
  std::vector<int> steps;
  for (const JobResult& job : simulation.jobs) {
    steps.push_back(job.steps);
    const Seconds lasted = end_of_step(timeline, job.graph_tasks, job.steps);
    if (!meet || lasted <= Seconds() || lasted >= slowest * (1 - negligible_shortfall)) {
      continue;
    }
    // The slowest job slows further as the others last longer, so a guess that fell short is doubled.
    const double wanted = std::ceil(job.steps * (job.steps == 1 ? 1.2 * slowest / lasted : 2 * slowest / lasted - 1));
    const Count tasks = job.graph_tasks.end - job.graph_tasks.first + 1;
    const Count most = std::max<Count>(1, limits::repeated_tasks / std::ssize(simulation.jobs) / tasks);
    steps.back() = static_cast<int>(std::min(wanted, static_cast<double>(most)));
    if (steps.back() == job.steps) {
      simulation.cautions.push_back(fmt::format(
          "{} stops after {}, {} of the way through the slowest job's; give it a longer step to load the fabric "
          "throughout.",
          job.name, counted(job.steps, "step"), percent(lasted / slowest)));
    }
  }
  return steps;
}

}  // namespace fabricsim
