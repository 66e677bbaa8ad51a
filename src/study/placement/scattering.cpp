#include "study/placement/scattering.hpp"

#include <algorithm>

namespace fabricsim {
namespace {

/// A step waits for the fullest of its links, which varies less from draw to draw the more there are.
int draws_for(const Fabric& fabric) {
  constexpr int nodes_in_all_draws = 1024;
  constexpr int most_draws = 16;
  const Cluster& cluster = fabric.cluster();
  if (cluster.placement.kind != JobPlacement::Kind::scattered || cluster.seed) {
    return 1;
  }
  return std::clamp(nodes_in_all_draws / fabric.node_count(), 2, most_draws);
}

}  // namespace

Simulation mean_over_draws(const Fabric& fabric, const Progress& progress,
                           const std::function<Simulation(int draw, const Progress& piece)>& run) {
  const int draws = draws_for(fabric);
  Simulation first = run(0, progress.piece(0, draws));
  if (draws == 1) {
    return first;
  }
  std::vector<Seconds> sums;
  for (JobResult& job : first.jobs) {
    sums.push_back(job.step_time);
    job.scattering = {draws, job.step_time, job.step_time};
  }
  for (int draw = 1; draw < draws; ++draw) {
    const std::vector<JobResult> others = run(draw, progress.piece(draw, draws)).jobs;
    for (std::size_t index = 0; index < others.size(); ++index) {
      Scattering& seen = *first.jobs[index].scattering;
      sums[index] += others[index].step_time;
      seen = {draws, std::min(seen.fastest, others[index].step_time), std::max(seen.slowest, others[index].step_time)};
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
