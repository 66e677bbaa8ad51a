#include "workload/training/trained_step.hpp"

#include <stdexcept>

#include "fabric/ranks.hpp"

namespace fabricsim {

TrainedStep::TrainedStep(const std::vector<std::string>& settings, const std::string& yaml)
    : scenario(scenario_from(yaml, settings)),
      model(scenario.workload.model.value_or(Model{})),
      fabric(scenario.cluster),
      ranks(placed_ranks(fabric)) {
  facts = add_training_step(graph, fabric, ranks, model, scenario.workload.training);
}

double TrainedStep::kernel_time(Part part, int stage) const {
  double total = 0;
  for (TaskId task = 0; task < graph.task_count(); ++task) {
    const Work& work = graph.work(task);
    const auto* compute = std::get_if<Compute>(&work.action);
    if (compute != nullptr && work.part == part && work.team == facts.stages[stage]) {
      total += compute->by_gpu_kind.front().value();
    }
  }
  return total;
}

double TrainedStep::bytes_of(const std::string& name) const {
  double total = 0;
  for (TaskId task = 0; task < graph.task_count(); ++task) {
    if (graph.work(task).name == name) {
      total += std::get<Collective>(graph.work(task).action).size.value();
    }
  }
  return total;
}

int TrainedStep::count_of(const std::string& name) const {
  int count = 0;
  for (TaskId task = 0; task < graph.task_count(); ++task) {
    count += graph.work(task).name == name ? 1 : 0;
  }
  return count;
}

double TrainedStep::memory(const std::string& part, int stage) const {
  for (const MemoryPart& found : facts.memory[stage].parts) {
    if (found.name == part) {
      return found.size.value();
    }
  }
  throw std::invalid_argument("no part of memory is called " + part);
}

std::string refusal_of(const std::vector<std::string>& settings, const std::string& yaml) {
  return input_error_of([&] { return TrainedStep(settings, yaml).facts.gpus; });
}

std::vector<std::string> with(std::vector<std::string> settings, const std::vector<std::string>& more) {
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

}  // namespace fabricsim
