#include "study/placement/scattering.hpp"

#include <algorithm>

namespace fabricsim {
namespace {

bool draws_speeds(const Cluster& cluster) { return std::ranges::any_of(cluster.degraded, &DegradedPart::is_drawn); }

/// A step waits for the fullest of its links and the slowest of its GPUs, which vary less from draw to draw the more
/// there are.
int draws_for(const Fabric& fabric) {
  constexpr int nodes_in_all_draws = 1024;
  constexpr int speeds_in_all_draws = 512;
  constexpr int most_draws = 16;
  const Cluster& cluster = fabric.cluster();
  if (cluster.seed || (cluster.placement.kind != JobPlacement::Kind::scattered && !draws_speeds(cluster))) {
    return 1;
  }
  return std::clamp(
      draws_speeds(cluster) ? speeds_in_all_draws / fabric.rank_count() : nodes_in_all_draws / fabric.node_count(), 2,
      most_draws);
}

Simulation run_draw(Cluster cluster, const Fabric& fabric, int draw, const Progress& progress, const DrawRunner& run) {
  if (!draws_speeds(fabric.cluster())) {
    return run(fabric, draw, progress);
  }
  cluster.draw = draw;
  return run(Fabric(cluster), draw, progress);
}

/// The mean is no surer than the least sure of its draws.
void widen(std::optional<Sampling>& own, const std::optional<Sampling>& other) {
  if (other) {
    Sampling both = own.value_or(*other);
    both.low = std::min(both.low, other->low);
    both.high = std::max(both.high, other->high);
    own = both;
  }
}

}  // namespace

Simulation mean_over_draws(const Cluster& cluster, const Progress& progress, const DrawRunner& run) {
  const Fabric fabric(cluster);
  const int draws = draws_for(fabric);
  Simulation first = run(fabric, 0, progress.piece(0, draws));
  if (draws == 1) {
    return first;
  }
  std::vector<Seconds> sums;
  for (JobResult& job : first.jobs) {
    sums.push_back(job.step_time);
    job.scattering = {draws, job.step_time, job.step_time, draws_speeds(fabric.cluster())};
  }
  for (int draw = 1; draw < draws; ++draw) {
    const Simulation next = run_draw(cluster, fabric, draw, progress.piece(draw, draws), run);
    const std::vector<JobResult>& others = next.jobs;
    widen(first.timeline.sampling, next.timeline.sampling);
    for (std::size_t index = 0; index < others.size(); ++index) {
      Scattering& seen = *first.jobs[index].scattering;
      sums[index] += others[index].step_time;
      seen.fastest = std::min(seen.fastest, others[index].step_time);
      seen.slowest = std::max(seen.slowest, others[index].step_time);
    }
  }
  for (std::size_t index = 0; index < sums.size(); ++index) {
    if (JobResult& job = first.jobs[index]; job.step_time > Seconds()) {
      scale_times(job, sums[index] / draws / job.step_time);
    }
  }
  return first;
}

}  // namespace fabricsim
