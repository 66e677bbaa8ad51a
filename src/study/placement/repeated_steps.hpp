#pragma once

#include <span>
#include <vector>

#include "study/simulate.hpp"

// A job that ends its step does not leave the fabric to the others: it starts the next one.
namespace fabricsim {

/// Adds the step, which is the graph's last tasks, until it stands there `steps` times. Each starts when the one before
/// has ended on all ranks.
void repeat_step(TaskGraph& graph, TaskRange step, int steps);

/// The tasks of a job's first `steps` steps.
TaskRange tasks_of_steps(TaskRange step, int steps);

/// Of the job's steps, those that ended while all jobs ran; at least 1.
int steps_beside_all(const Timeline& timeline, const JobResult& job, std::span<const TaskRange> first_steps);

/// How many steps each job must run to last until the slowest has ended its first. They stay as they are where that is
/// so, or where jobs cannot meet on any link. Adds a caution where a job would need too many.
std::vector<int> steps_to_last(const Fabric& fabric, Simulation& simulation);

}  // namespace fabricsim
