#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/parse.hpp"
#include "graph/task_graph.hpp"

namespace fabricsim {

/// One entry of `tasks`. It holds exactly one of `collective`, `send`, `kernel` and `compute`.
struct UserTask {
  std::string name;
  std::optional<Operation> collective;
  std::optional<Bytes> size;
  std::optional<Algorithm> algorithm;
  std::optional<Bytes> send;
  std::optional<int> from;
  std::optional<int> to;
  std::optional<std::string> kernel;
  std::optional<Seconds> compute;
  std::optional<IndexList> ranks;
  std::vector<std::string> after;
};

struct NamedTask {
  std::string name;
  TaskId task = 0;
};

/// Adds the tasks, whose ranks count within `ranks`, and returns them in the order written.
std::vector<NamedTask> add_user_tasks(TaskGraph& graph, const Fabric& fabric, std::span<const Rank> ranks,
                                      const std::vector<UserTask>& tasks);

}  // namespace fabricsim
