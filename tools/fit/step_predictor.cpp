#include "fit/step_predictor.hpp"

#include <algorithm>
#include <map>

#include "fabric/ranks.hpp"
#include "input/scenario_reader.hpp"
#include "study/analysis/range.hpp"
#include "workload/training/bounds/step_estimator.hpp"

namespace fabricsim::fit {

/// A row's cluster, with the times of its kernels and collectives. It lasts until one of its files changes.
struct StepPredictor::Machine {
  Machine(const Catalog& catalog, const Scenario& scenario)
      : model(scenario.workload.model.value()), fabric(scenario.cluster), estimator(fabric, every_rank(fabric), model) {
    for (const auto& [key, origin] : *scenario.origins) {
      const std::string& file = origin.location.file;
      if (key.starts_with("cluster") && file.ends_with(".yaml") && !files.contains(file)) {
        files[file] = catalog.document(file);
      }
    }
  }

  bool is_current(const Catalog& catalog) const {
    return std::ranges::all_of(files, [&](const auto& file) { return catalog.document(file.first) == file.second; });
  }

  Model model;
  Fabric fabric;
  StepEstimator estimator;
  std::map<std::string, std::shared_ptr<const Tree>> files;
};

Prediction StepPredictor::operator()(const Catalog& catalog) {
  const Scenario scenario = read_scenario(catalog, document_);
  if (!scenario.workload.model) {
    throw InputError("model", "is missing; a training row needs one");
  }
  if (!machine_ || !machine_->is_current(catalog)) {
    machine_ = std::make_shared<Machine>(catalog, scenario);
  }
  const Training& training = scenario.workload.training;
  const Seconds bound = machine_->estimator.lower_bound(training);
  if (!over_bound_) {
    const JobResult job = simulate(machine_->fabric, workload_of(scenario.workload)).jobs.front();
    over_bound_ = job.step_time / bound;
    spread_ = spread_of(job);
  }
  Prediction prediction{.origins = scenario.origins, .spread = spread_};
  for (const StepFigure figure : figures_) {
    if (figure == StepFigure::time) {
      prediction.values.push_back(*over_bound_ * bound.value());
      continue;
    }
    const auto size = figure == StepFigure::peak_memory ? &StageMemory::peak : &StageMemory::reserved;
    prediction.values.push_back(std::ranges::max(machine_->estimator.memory(training), {}, size).*size / gibibyte);
  }
  return prediction;
}

}  // namespace fabricsim::fit
