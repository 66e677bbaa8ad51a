#include "study/analysis/step_shares.hpp"

namespace fabricsim {
namespace {

bool is_computing(Part part) {
  return part == Part::forward || part == Part::backward || part == Part::recompute || part == Part::optimizer;
}

/// The bubble is made of other stages' passes, and is as sure as they are.
bool is_waiting(Part part) {
  return !is_computing(part) && part != Part::pipeline_bubble && part != Part::stragglers && part != Part::variation &&
         part != Part::overlapped_communication;
}

}  // namespace

double waiting_share(const JobResult& job) {
  Seconds waiting;
  for (const PartTime& part : job.breakdown.parts) {
    waiting += is_waiting(part.part) ? part.time : Seconds(0);
  }
  return waiting / job.step_time;
}

KernelTimes compute_by_kind(const JobResult& job) {
  KernelTimes times = job.training.value().kernels;
  Seconds alone;
  for (const Seconds time : times) {
    alone += time;
  }
  Seconds passes;
  Seconds update;
  for (const PartTime& part : job.breakdown.parts) {
    (part.part == Part::optimizer ? update : passes) += is_computing(part.part) ? part.time : Seconds(0);
  }
  for (Seconds& time : times) {
    time *= passes / alone;
  }
  times[static_cast<std::size_t>(KernelKind::other)] += update;
  return times;
}

}  // namespace fabricsim
