#include "workload/tasks/user_tasks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "collective/traffic_planner.hpp"
#include "gpu/kernels/estimate.hpp"
#include "graph/topological_order.hpp"

namespace fabricsim {
namespace {

std::string task_key(std::size_t index, std::string_view field = "") {
  return fmt::format("tasks.{}{}{}", index, field.empty() ? "" : ".", field);
}

void check_task_fields(const UserTask& task, std::size_t index) {
  const std::array kinds{task.collective.has_value(), task.send.has_value(), task.kernel.has_value(),
                         task.compute.has_value()};
  if (std::count(kinds.begin(), kinds.end(), true) != 1) {
    throw InputError(task_key(index), "give a task exactly one of collective, send, kernel and compute");
  }
  const auto check = [&](std::string_view field, bool given, bool allowed, bool needed, std::string_view kind) {
    if (given && !allowed) {
      throw InputError(task_key(index, field), fmt::format("applies only to {}; remove it", kind));
    }
    if (!given && allowed && needed) {
      throw InputError(task_key(index, field), fmt::format("missing; {} needs it", kind));
    }
  };
  check("size", task.size.has_value(), task.collective.has_value(), true, "a collective");
  check("algorithm", task.algorithm.has_value(), task.collective.has_value(), false, "a collective");
  check("from", task.from.has_value(), task.send.has_value(), true, "a send");
  check("to", task.to.has_value(), task.send.has_value(), true, "a send");
  check("ranks", task.ranks.has_value(), !task.send, false, "a collective, kernel or compute");
  if (task.send && task.from == task.to) {
    throw InputError(task_key(index, "to"), "a rank cannot send to itself; name another");
  }
}

std::vector<Rank> task_ranks(const UserTask& task, std::size_t index, std::span<const Rank> ranks) {
  const auto rank_at = [&](int place, std::string_view field) {
    if (place >= std::ssize(ranks)) {
      throw InputError(task_key(index, field),
                       fmt::format("there is no rank {}; use ranks 0 to {}, or add nodes", place, ranks.size() - 1));
    }
    return ranks[place];
  };
  if (task.from && task.to) {
    return {rank_at(*task.from, "from"), rank_at(*task.to, "to")};
  }
  if (!task.ranks) {
    return {ranks.begin(), ranks.end()};
  }
  std::vector<Rank> chosen;
  for (const int place : task.ranks->indices) {
    chosen.push_back(rank_at(place, "ranks"));
  }
  return chosen;
}

Compute kernel_compute(const std::string& spec, const Fabric& fabric, const std::vector<Rank>& ranks) {
  const Kernel kernel = parse_kernel(spec);
  Compute compute{std::vector<Seconds>(fabric.gpu_kinds().size())};
  for (const Rank rank : ranks) {
    if (Seconds& time = compute.by_gpu_kind[fabric.gpu_kind(rank)]; time == Seconds{}) {
      const KernelEstimate estimated = estimate(fabric.gpu_kinds()[fabric.gpu_kind(rank)], kernel);
      time = estimated.time;
      compute.memory_bound = bound(estimated) == Bound::memory ? 1 : 0;
    }
  }
  return compute;
}

/// Places in the list of tasks.
using Places = std::vector<std::int32_t>;

/// Each task after those that it waits for, and otherwise as written.
Places running_order(const std::vector<UserTask>& tasks, const std::vector<Places>& after) {
  auto [order, cycle] = topological_order(static_cast<std::int32_t>(tasks.size()),
                                          [&](std::int32_t task) { return std::span(after[task]); });
  if (cycle.empty()) {
    return order;
  }
  std::string chain;
  for (const std::int32_t task : cycle) {
    chain += in_quotes(tasks[task].name) + " waits for ";
  }
  throw InputError(task_key(cycle[0], "after"), chain + in_quotes(tasks[cycle[0]].name) + "; break the cycle");
}

std::vector<Places> task_dependencies(const std::vector<UserTask>& tasks) {
  std::map<std::string, std::int32_t> places;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    if (!places.emplace(tasks[index].name, static_cast<std::int32_t>(index)).second) {
      throw InputError(task_key(index, "name"),
                       fmt::format("two tasks are named {}; rename one", in_quotes(tasks[index].name)));
    }
    names.push_back(tasks[index].name);
  }
  std::vector<Places> after(tasks.size());
  for (std::size_t index = 0; index < tasks.size(); ++index) {
    for (const std::string& name : tasks[index].after) {
      if (!places.contains(name)) {
        throw InputError(task_key(index, "after"),
                         fmt::format("no task is named {}; {}", in_quotes(name), suggestion(name, names)));
      }
      after[index].push_back(places.at(name));
    }
  }
  return after;
}

/// Tasks on the same ranks share a team, whose traffic the engine then places once.
class TaskTeams {
 public:
  explicit TaskTeams(TaskGraph& graph) : graph_(graph) {}

  TeamId of(const std::vector<Rank>& ranks) {
    const auto [known, is_new] = teams_.try_emplace(ranks);
    if (is_new) {
      known->second = graph_.add_team({"tasks", ranks, static_cast<int>(ranks.size())});
    }
    return known->second;
  }

 private:
  TaskGraph& graph_;
  std::map<std::vector<Rank>, TeamId> teams_;
};

Work task_work(const UserTask& task, std::size_t index, const Fabric& fabric, const std::vector<Rank>& ranks,
               TeamId team) {
  Work work{task.name, team, task.collective || task.send ? Part::communication : Part::compute};
  if (task.collective) {
    if (*task.collective == Operation::send) {
      throw InputError(task_key(index, "collective"), "write a send as send: SIZE, with from and to");
    }
    work.action =
        Collective{*task.collective, task.size.value_or(Bytes{}), task.algorithm.value_or(Algorithm::automatic)};
  } else if (task.send) {
    work.action = Collective{Operation::send, *task.send};
  } else if (task.compute) {
    work.action = Compute{.by_gpu_kind = std::vector(fabric.gpu_kinds().size(), *task.compute), .is_measured = true};
  } else {
    try {
      work.action = kernel_compute(task.kernel.value_or(""), fabric, ranks);
    } catch (const InputError& error) {
      throw InputError(task_key(index, "kernel"), error.what());
    }
  }
  return work;
}

/// The engine would refuse it too, but could not say which task asked.
void check_algorithm(TrafficPlanner& planner, const Collective& collective, Group ranks, std::size_t index) {
  try {
    planner.traffic(ranks, collective);
  } catch (const InputError& error) {
    throw error.key().empty() ? InputError(task_key(index, "algorithm"), error.problem()) : error;
  }
}

}  // namespace

std::vector<NamedTask> add_user_tasks(TaskGraph& graph, const Fabric& fabric, std::span<const Rank> ranks,
                                      const std::vector<UserTask>& tasks) {
  const std::vector<Places> after = task_dependencies(tasks);
  std::vector<NamedTask> added(tasks.size());
  TaskTeams teams(graph);
  TrafficPlanner planner(fabric);
  for (const std::int32_t index : running_order(tasks, after)) {
    check_task_fields(tasks[index], index);
    const std::vector<Rank> members = task_ranks(tasks[index], index, ranks);
    std::vector<TaskId> earlier;
    for (const std::int32_t other : after[index]) {
      earlier.push_back(added[other].task);
    }
    const WorkId work = graph.add_work(task_work(tasks[index], index, fabric, members, teams.of(members)));
    if (tasks[index].algorithm) {
      check_algorithm(planner, std::get<Collective>(graph.works()[work].action), members, index);
    }
    added[index] = {tasks[index].name, graph.add_task_after_all(work, earlier)};
  }
  return added;
}

}  // namespace fabricsim
