#include "study/analysis/bottleneck.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/format.hpp"
#include "study/analysis/advice.hpp"

namespace fabricsim {
namespace {

bool is_useful_compute(Part part) { return part == Part::forward || part == Part::backward || part == Part::compute; }

/// "exposed tensor communication"
std::string cost_name(Part part) {
  switch (part) {
    case Part::host:
      return "waiting for the host to launch kernels";
    case Part::stragglers:
      return "waiting for slower GPUs";
    case Part::variation:
      return "the variation among healthy GPUs";
    case Part::overlapped_communication:
      return "what hidden communication takes from compute";
    case Part::recompute:
      return "recomputation";
    case Part::optimizer:
    case Part::pipeline_bubble:
      return "the " + label_of(part);
    default:
      return "exposed " + label_of(part);
  }
}

std::string cost_detail(const JobResult& job, Part part) {
  const auto use = std::find_if(job.collectives.begin(), job.collectives.end(),
                                [&](const CollectiveUse& one) { return one.part == part; });
  std::string detail;
  if (use != job.collectives.end()) {
    detail = fmt::format(" ({} over {} at {})", name_of(use->operation), counted(use->ranks, "GPU"),
                         human(use->bus_bandwidth));
  }
  const std::string remedy = remedy_for(job, part);
  return remedy.empty() ? detail : fmt::format("{}: {}", detail, remedy);
}

/// Names the GPU that computes longest, where GPUs differ.
std::string pace_clause(const Fabric& fabric, const JobResult& job) {
  const Rank rank = job.breakdown.rank;
  if (job.training && fabric.speed(rank) < 1) {
    return fmt::format(", and GPU {} at {} of full speed sets the pace", rank, percent(fabric.speed(rank)));
  }
  if (job.training && fabric.gpu_kinds().size() > 1) {
    return fmt::format(", and the {} GPUs set the pace", fabric.gpu_kinds()[fabric.gpu_kind(rank)].name);
  }
  return "";
}

}  // namespace

std::string bottleneck_sentence(const Fabric& fabric, const JobResult& job) {
  if (job.step_time == Seconds{}) {
    return "Nothing takes any time.";
  }
  if (job.correction && job.correction->factor != 1) {
    return fmt::format("Not known: one measured step does not say which part the simulation has wrong{}.",
                       job.training && job.correction->factor > 1 ? "; `diagnose` lists what would explain it" : "");
  }
  Seconds compute;
  PartTime largest_cost;
  for (const PartTime& part : job.breakdown.parts) {
    if (is_useful_compute(part.part)) {
      compute += part.time;
    } else if (part.time > largest_cost.time) {
      largest_cost = part;
    }
  }
  const std::string cost_share = percent(largest_cost.time / job.step_time);
  if (largest_cost.time > compute) {
    return fmt::format("The step is bound by {}, {} of its time{}{}.", cost_name(largest_cost.part), cost_share,
                       largest_cost.part == Part::stragglers ? pace_clause(fabric, job) : "",
                       cost_detail(job, largest_cost.part));
  }
  std::string sentence = fmt::format("The step is bound by compute, {} of its time{}", percent(compute / job.step_time),
                                     pace_clause(fabric, job));
  constexpr double worth_a_mention = 0.03;
  if (largest_cost.time > job.step_time * worth_a_mention) {
    sentence += fmt::format("; next is {}, {}{}", cost_name(largest_cost.part), cost_share,
                            cost_detail(job, largest_cost.part));
  }
  return sentence + ".";
}

}  // namespace fabricsim
