#include "study/simulate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "fabric/ranks.hpp"
#include "study/analysis/bottleneck.hpp"
#include "study/analysis/cluster_cautions.hpp"
#include "study/analysis/sampling_note.hpp"
#include "workload/trace/trace_replay.hpp"

namespace fabricsim {
namespace {

/// A workload whose tasks are in the graph, before it has run.
struct AddedJob {
  JobResult result;
  std::vector<NamedTask> tasks;
  std::vector<std::string> cautions;
};

AddedJob add_work(TaskGraph& graph, const Fabric& fabric, std::span<const Rank> ranks, const TrainingJob& job) {
  StepFacts facts = add_training_step(graph, fabric, ranks, job.model, job.training);
  return {.result = {.name = job.model.name, .gpus = facts.gpus, .training = std::move(facts)}};
}

AddedJob add_work(TaskGraph& graph, const Fabric& fabric, std::span<const Rank> ranks, const TaskList& list) {
  return {.result = {.gpus = static_cast<int>(ranks.size())},
          .tasks = add_user_tasks(graph, fabric, ranks, list.tasks)};
}

AddedJob add_work(TaskGraph& graph, const Fabric& fabric, std::span<const Rank> ranks, const TraceReplay& replay) {
  return {.result = {.name = "A Chakra trace", .gpus = static_cast<int>(replay.trace->ranks.size())},
          .cautions = add_trace(graph, fabric, ranks, *replay.trace)};
}

AddedJob add_workload(TaskGraph& graph, const Fabric& fabric, std::span<const Rank> ranks, const Workload& workload) {
  const auto first_task = graph.task_count();
  AddedJob job = std::visit([&](const auto& work) { return add_work(graph, fabric, ranks, work); }, workload.work);
  job.result.graph_tasks = {first_task, graph.task_count()};
  job.result.correction = workload.correction;
  return job;
}

TaskTimes times_of(const NamedTask& task, const Timeline& timeline) {
  TaskTimes times{task.name, timeline.end};
  for (const Span& span : timeline.spans_of(task.task)) {
    times.start = std::min(times.start, span.start);
    times.end = std::max(times.end, span.end);
  }
  return times;
}

/// A measured step does not say which part was mistaken, so every part takes its share.
void apply_correction(JobResult& job) {
  const double factor = job.correction ? job.correction->factor : 1;
  job.step_time *= factor;
  job.breakdown.step_time *= factor;
  for (PartTime& part : job.breakdown.parts) {
    part.time *= factor;
  }
  for (TaskTimes& task : job.tasks) {
    task.start *= factor;
    task.end *= factor;
  }
}

Simulation run_jobs(const Fabric& fabric, TaskGraph graph, std::vector<AddedJob> jobs, Folding folding,
                    const Progress& progress) {
  Simulation simulation{.cautions = cluster_cautions(fabric), .graph = std::move(graph)};
  simulation.timeline = run_graph(fabric, simulation.graph, folding, progress);
  const Timeline& timeline = simulation.timeline;
  simulation.busiest_links = busiest_links(fabric, simulation.graph, timeline);
  for (AddedJob& job : jobs) {
    auto [result, tasks, cautions] = std::move(job);
    const std::vector<TeamId> stages = result.training ? result.training->stages : std::vector<TeamId>{};
    result.breakdown = breakdown_of(simulation.graph, timeline, result.graph_tasks, stages);
    result.step_time = result.breakdown.step_time;
    result.collectives = collectives_used(simulation.graph, timeline, result.graph_tasks);
    result.bottleneck = bottleneck_sentence(fabric, result);
    for (const NamedTask& task : tasks) {
      result.tasks.push_back(times_of(task, timeline));
    }
    apply_correction(result);
    simulation.cautions.insert(simulation.cautions.end(), cautions.begin(), cautions.end());
    simulation.jobs.push_back(std::move(result));
  }
  if (timeline.sampling) {
    simulation.cautions.push_back(sampling_note(*timeline.sampling, step_time_of(simulation)));
  }
  return simulation;
}

Simulation simulate_jobs(const Fabric& fabric, const std::vector<Job>& jobs, Folding folding,
                         const Progress& progress) {
  std::vector<const Job*> owners(fabric.node_count());
  TaskGraph graph;
  std::vector<AddedJob> added;
  for (const Job& job : jobs) {
    try {
      std::vector<Rank> ranks;
      for (const int node : job.nodes.indices) {
        if (node >= fabric.node_count()) {
          throw InputError("nodes", fmt::format("there is no node {}; use nodes 0 to {}, or raise cluster.nodes", node,
                                                fabric.node_count() - 1));
        }
        if (const Job* owner = std::exchange(owners[node], &job); owner != nullptr) {
          throw InputError(
              "nodes", fmt::format("node {} already runs jobs.{}; give each job its own", node, owner - jobs.data()));
        }
        for (Rank rank = fabric.place(node).first_rank; rank < fabric.rank_count() && fabric.node_of(rank) == node;
             ++rank) {
          ranks.push_back(rank);
        }
      }
      added.push_back(add_workload(graph, fabric, ranks, workload_of(job.workload)));
    } catch (const InputError& error) {
      if (error.key().starts_with("cluster") || !error.location().file.empty()) {
        throw;
      }
      throw InputError(fmt::format("jobs.{}{}{}", added.size(), error.key().empty() ? "" : ".", error.key()),
                       error.problem());
    }
    std::string& name = added.back().result.name;
    name = !job.name.empty() ? job.name : fmt::format("job {}{}{}", added.size() - 1, name.empty() ? "" : ", ", name);
  }
  return run_jobs(fabric, std::move(graph), std::move(added), folding, progress);
}

/// `training` has a default for every key, so only the origins tell that the user wrote one in vain.
void refuse_unused_training(const Scenario& scenario, const WrittenWorkload& workload, const std::string& key) {
  const bool runs_something_else = workload.names_work() || (&workload == &scenario.workload && !scenario.jobs.empty());
  if (!workload.model && runs_something_else && scenario.origins->contains(key)) {
    throw InputError(key, "has no effect without a model beside it; remove it");
  }
}

}  // namespace

Simulation simulate(const Fabric& fabric, const Workload& workload, Folding folding, const Progress& progress) {
  const std::vector<Rank> ranks = every_rank(fabric);
  TaskGraph graph;
  std::vector<AddedJob> jobs;
  jobs.push_back(add_workload(graph, fabric, ranks, workload));
  return run_jobs(fabric, std::move(graph), std::move(jobs), folding, progress);
}

Simulation simulate(const Scenario& scenario, Folding folding, const Progress& progress) {
  refuse_unused_training(scenario, scenario.workload, "training");
  for (std::size_t index = 0; index < scenario.jobs.size(); ++index) {
    refuse_unused_training(scenario, scenario.jobs[index].workload, fmt::format("jobs.{}.training", index));
  }
  const Fabric fabric(scenario.cluster);
  if (scenario.jobs.empty()) {
    return simulate(fabric, workload_of(scenario.workload), folding, progress);
  }
  if (scenario.workload.names_work()) {
    throw InputError("jobs", "a scenario with jobs holds no workload of its own; move it into the list");
  }
  if (scenario.workload.correction) {
    throw InputError("correction", "belongs to one workload; move it into its entry of jobs");
  }
  return simulate_jobs(fabric, scenario.jobs, folding, progress);
}

double mfu(const StepFacts& facts, Seconds step_time) { return facts.model_flops / (step_time * facts.peak_flops); }

std::optional<Seconds> time_to_train(const StepFacts& facts, Seconds step_time) {
  if (!facts.training.tokens) {
    return std::nullopt;
  }
  return step_time *
         static_cast<double>(ceil_div(*facts.training.tokens, facts.tokens > 0 ? facts.tokens : facts.samples));
}

Seconds step_time_of(const Simulation& simulation) {
  Seconds longest;
  for (const JobResult& job : simulation.jobs) {
    longest = std::max(longest, job.step_time);
  }
  return longest;
}

const StageMemory& fullest_stage(const StepFacts& facts) {
  return *std::min_element(facts.memory.begin(), facts.memory.end(), [](const StageMemory& a, const StageMemory& b) {
    return a.capacity - a.peak - a.reserve < b.capacity - b.peak - b.reserve;
  });
}

}  // namespace fabricsim
