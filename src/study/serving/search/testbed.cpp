#include "study/serving/search/testbed.hpp"

#include <algorithm>

#include "fabric/ranks.hpp"
#include "workload/serving/serving_rules.hpp"

namespace fabricsim {
namespace {

ServingJob with_layout(ServingJob job, const ServingLayout& layout) {
  Serving& serving = job.serving;
  serving.parallel = layout.parallel;
  serving.replicas = layout.replicas;
  serving.max_batch = layout.max_batch;
  serving.max_batch_tokens = layout.max_batch_tokens;
  serving.prefill = std::nullopt;
  if (const std::optional<PrefillLayout>& prefill = layout.prefill) {
    serving.prefill = {prefill->replicas, prefill->parallel, prefill->max_batch_tokens};
  }
  return job;
}

}  // namespace

ServingLayout layout_of(const ServedJob& job) {
  const Serving& serving = job.serving();
  ServingLayout layout{serving.parallel, serving.replicas.value(), serving.max_batch.value(),
                       serving.max_batch_tokens.value()};
  if (const std::optional<SeparatePrefill>& prefill = serving.prefill) {
    layout.prefill = {prefill->parallel.value(), prefill->replicas, prefill->max_batch_tokens.value()};
  }
  return layout;
}

ServedJob StartedLayout::under(const ServingLoad& load) const {
  return {fabric, server, server->run(load, {.draws = arrival_draws, .progress = progress})};
}

int working_gpus(const Fabric& fabric) {
  return static_cast<int>(
      std::ranges::count_if(placed_ranks(fabric), [&](Rank rank) { return fabric.speed(rank) > 0; }));
}

Testbed::Testbed(const Scenario& scenario, const Cluster& cluster, const Workers& workers)
    : job_(serving_job(scenario)),
      correction_(scenario.workload.correction),
      fabric_(std::make_shared<const Fabric>(cluster)),
      gpus_(working_gpus(*fabric_)),
      progress_(workers.progress().unheard()) {
  server::check_serving(with_layout(job_, {.max_batch_tokens = job_.serving.max_batch_tokens.value_or(1024)}));
  if (gpus_ == 0) {
    throw InputError("cluster.degraded", "every GPU has failed, so none is left to plan on; add nodes");
  }
  kernels_.resize(workers.threads());
  for (SharedKernels& kernels : kernels_) {
    // They read this fabric, which a server on another one would otherwise outlive.
    const SharedKernels timer = shared_kernels(*fabric_);
    kernels = {timer.get(), [timer, owner = fabric_](const layers::KernelTimer* /*kept*/) {}};
  }
}

std::optional<StartedLayout> Testbed::start(const ServingLayout& layout, int thread,
                                            std::shared_ptr<const Fabric> fabric, double slowdown) const {
  Correction correction = correction_.value_or(Correction());
  correction.factor *= slowdown;
  try {
    auto started = std::make_shared<ModelServer>(*fabric, with_layout(job_, layout), correction, kernels_[thread]);
    if (started->fits()) {
      return StartedLayout{std::move(fabric), std::move(started), progress_};
    }
  } catch (const InputError&) {
    // The job's other keys were checked at the start, so it is this layout that the cluster cannot run.
    return std::nullopt;
  }
  return std::nullopt;
}

StartedLayout Testbed::start_own(int thread) const {
  return {fabric_, std::make_shared<ModelServer>(*fabric_, job_, correction_, kernels_[thread]), progress_};
}

}  // namespace fabricsim
