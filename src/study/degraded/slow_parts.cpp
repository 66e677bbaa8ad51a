#include "study/degraded/slow_parts.hpp"

#include <algorithm>
#include <map>

#include "study/analysis/bottleneck.hpp"

namespace fabricsim {
namespace {

/// Failed GPUs stay, so that the job keeps its nodes.
std::vector<JobResult> jobs_with_only(Scenario scenario, const std::vector<Culprit>& culprits, Folding folding,
                                      const Progress& progress) {
  std::erase_if(scenario.cluster.degraded, [](const DegradedPart& part) { return !part.fails_gpus(); });
  for (const Culprit& culprit : culprits) {
    scenario.cluster.degraded.push_back(degraded_part(culprit));
  }
  // Running every GPU of a healthy cluster would only repeat the first.
  return simulate(scenario, folding == Folding::exact ? Folding::unsampled : folding, progress).jobs;
}

std::map<Part, Seconds> times_by_part(const Breakdown& breakdown) {
  std::map<Part, Seconds> times;
  for (const PartTime& part : breakdown.parts) {
    times[part.part] = part.time;
  }
  return times;
}

void show_as_stragglers(const Fabric& fabric, JobResult& job, const JobResult& healthy) {
  std::map<Part, Seconds> times = times_by_part(healthy.breakdown);
  times[Part::stragglers] += job.step_time - healthy.step_time;
  job.breakdown.parts.clear();
  for (const auto& [part, time] : times) {
    job.breakdown.parts.push_back({part, time});
  }
  job.bottleneck = bottleneck_sentence(fabric, job);
}

PartTime largest_gain(const JobResult& job, const JobResult& healthy) {
  std::map<Part, Seconds> times = times_by_part(job.breakdown);
  PartTime gain;
  for (const PartTime& part : healthy.breakdown.parts) {
    if (part.time - times[part.part] > gain.time) {
      gain = {part.part, part.time - times[part.part]};
    }
  }
  return gain;
}

}  // namespace

std::optional<SlowPartsCost> charge_slow_parts(const Scenario& scenario, Simulation& simulation, Folding folding,
                                               const Progress& progress) {
  constexpr double noticeable = 1 + 1e-4;
  if (scenario.cluster.degraded.empty()) {
    return std::nullopt;
  }
  const Fabric fabric(scenario.cluster);
  std::vector<Culprit> parts = degraded_parts_of(fabric);
  std::erase_if(parts, [](const Culprit& one) { return degraded_part(one).fails_gpus(); });
  if (parts.empty()) {
    return std::nullopt;
  }
  const std::vector<JobResult> healthy = jobs_with_only(scenario, {}, folding, progress.piece(0, 2));
  const auto slowest = std::ranges::max_element(simulation.jobs, {}, &JobResult::step_time) - simulation.jobs.begin();
  const JobResult& job = simulation.jobs[slowest];
  SlowPartsCost cost{.parts = std::ssize(parts), .step = job.step_time, .healthy_step = healthy[slowest].step_time};
  if (cost.step > noticeable * cost.healthy_step) {
    cost.culprits = worst_culprits(fabric, simulation, job, parts);
    cost.culprits_step =
        cost.culprits.size() == parts.size()
            ? cost.step
            : jobs_with_only(scenario, cost.culprits, folding, progress.piece(1, 2))[slowest].step_time;
  } else if (cost.step < (1 - Sampling::tolerance) * cost.healthy_step) {
    cost.gain = largest_gain(job, healthy[slowest]);
  }
  for (std::size_t index = 0; index < healthy.size(); ++index) {
    JobResult& own = simulation.jobs[index];
    if (own.training && own.step_time > noticeable * healthy[index].step_time &&
        std::ranges::any_of(parts, [](const Culprit& one) { return degraded_part(one).slows_gpus(); })) {
      show_as_stragglers(fabric, own, healthy[index]);
    }
  }
  return cost;
}

}  // namespace fabricsim
