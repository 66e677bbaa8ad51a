#include "core/limits.hpp"
#include "scenario/bind.hpp"
#include "scenario/keys/cluster_keys.hpp"
#include "scenario/keys/serving_keys.hpp"
#include "scenario/keys/training_keys.hpp"
#include "scenario/scenario.hpp"

namespace fabricsim {

Keys keys_of(UserTask& task) {
  constexpr double largest_size = 1e18;
  constexpr double longest_time = 1e9;
  return {
      key("name", task.name, "What the report and other tasks call it.").required(),
      key("collective", task.collective, "A collective operation over `ranks`, of `size`."),
      key("size", task.size, "The collective's buffer, as nccl-tests counts it.").at_most(largest_size),
      key("algorithm", task.algorithm, "The collective's algorithm.").by_default("auto"),
      key("send", task.send, "Bytes to send between the ranks `from` and `to`.").at_most(largest_size),
      key("from", task.from, "The rank that sends.").between(0, limits::gpus),
      key("to", task.to, "The rank that receives.").between(0, limits::gpus),
      key("kernel", task.kernel, "A kernel for each of `ranks` to run, as the `kernel` command takes it."),
      key("compute", task.compute, "A time for which each of `ranks` computes at full speed.").at_most(longest_time),
      key("ranks", task.ranks, "The ranks that take part.").by_default("all"),
      key("after", task.after, "The names of the tasks that must have ended first."),
  };
}

Keys keys_of(Correction& correction) {
  return {
      key("factor", correction.factor, "Measured over simulated step time.")
          .between(1 / widest_correction, widest_correction)
          .required(),
      key("label", correction.label, "What was measured, as every report will quote it."),
  };
}

namespace {

Keys with_workload_keys(Keys keys, WrittenWorkload& workload) {
  keys.insert(
      keys.end(),
      {
          key("model", workload.model, "The model to run: a preset, its fields, or a Hugging Face `config.json`.")
              .presets(model_catalog),
          key("training", workload.training, "How the model is trained."),
          key("serving", workload.serving, "In place of `training`: how the model is served, and to whom."),
          key("tasks", workload.tasks, "In place of a model: collectives, sends and kernels of your own."),
          key("chakra", workload.chakra,
              "In place of a model: the Chakra trace in `PREFIX.0.et`, `PREFIX.1.et` and so on."),
          key("chakra_groups", workload.chakra_groups, "A JSON file of the trace's process groups.")
              .by_default("those that the trace lists"),
          key("correction", workload.correction, "A factor on the step time, as `calibrate --step-time` writes it."),
      });
  return keys;
}

}  // namespace

Keys keys_of(Job& job) {
  return with_workload_keys(
      {
          key("name", job.name, "What the report calls the job."),
          key("nodes", job.nodes, "The cluster's nodes that the job runs on, in the order of its ranks.").required(),
      },
      job.workload);
}

Keys keys_of(Scenario& scenario) {
  constexpr double largest_seed = 1e15;
  Keys keys = with_workload_keys(
      {
          key("version", scenario.version, "The version of this format.").between(1, 1),
          key("name", scenario.name, "What reports call the scenario."),
          key("seed", scenario.seed, "One draw of all that is random, such as hashes, scattering and arrivals.")
              .between(0, largest_seed),
          key("placement", scenario.placement,
              "The job's nodes: `packed`, `scattered`, or a list in the order of its ranks, as `0,4,1,5`.")
              .by_default("packed"),
          key("cluster", scenario.cluster, "The hardware.").presets(cluster_catalog),
      },
      scenario.workload);
  keys.push_back(key("jobs", scenario.jobs, "In place of a model: several workloads that share the fabric."));
  const Keys operations = keys_of(scenario.operations);
  keys.insert(keys.end(), operations.begin(), operations.end());
  return keys;
}

}  // namespace fabricsim
