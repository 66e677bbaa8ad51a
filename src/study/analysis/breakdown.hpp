#pragma once

#include <string>
#include <vector>

#include "graph/timeline.hpp"

namespace fabricsim {

/// The tasks of one job, from `first` to before `end`.
struct TaskRange {
  TaskId first = 0;
  TaskId end = 0;
};

struct PartTime {
  Part part = Part::compute;
  Seconds time;
};

struct Breakdown {
  Seconds step_time;
  std::vector<PartTime> parts;  ///< in the order of Part, none empty; they sum to the step time
  Rank rank = 0;                ///< whose time this is: one that computes longest
};

/// Follows the GPU that computes longest. Its compute counts as what it is, less what collectives beside it cost it;
/// each wait counts as what it waited for, along the critical path. Waiting for another of the `stages` is the
/// pipeline's bubble. With no stages, the breakdown is that of the critical path alone. Waiting for a part whose groups
/// are `misplaced` counts as that part, on any stage.
Breakdown breakdown_of(const TaskGraph& graph, const Timeline& timeline, TaskRange tasks,
                       const std::vector<TeamId>& stages, const std::vector<Part>& misplaced = {});

/// "tensor communication"
std::string label_of(Part part);

}  // namespace fabricsim
