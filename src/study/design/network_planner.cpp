#include "study/design/network_planner.hpp"

#include <algorithm>
#include <utility>

#include "fabric/ranks.hpp"
#include "study/search/plan.hpp"

namespace fabricsim {

NetworkPlanner::NetworkPlanner(const Scenario& scenario, SearchOptions options, const Workers& workers)
    : workload_(workload_of(scenario.workload)), options_(std::move(options)), workers_(workers) {}

std::optional<JobResult> NetworkPlanner::best_on(const Cluster& cluster, Pace slowest) {
  // On a thin network the bounds are loose, and would let hundreds through.
  constexpr Count most_simulated = 24;
  const Fabric fabric(cluster);
  const LayoutSpace space(cluster, workload_, options_, usable_gpus(cluster));
  const QuickBound quick(cluster, space, workers_);
  SearchResult found =
      search_layouts(fabric, space, quick, space.splits(),
                     {.slowest = slowest, .in_lockstep = true, .most_simulated = most_simulated}, workers_);
  if (plans_++ == 0) {
    remember_own(fabric, space);
  }
  near_miss_ = std::move(found.near_miss);
  if (found.fastest.empty()) {
    return best_known_on(fabric, slowest);
  }
  JobResult best = best_known_on(fabric, pace_of(found.fastest.front())).value_or(found.fastest.front());
  if (std::ranges::none_of(winners_, [&](const JobResult& known) { return same_layout(known, best); })) {
    winners_.push_back(best);
  }
  return best;
}

/// The job's own layout may lie outside what is searched: with its own split of layers, say.
void NetworkPlanner::remember_own(const Fabric& fabric, const LayoutSpace& space) {
  const Training& own = space.job().training;
  if (StepEstimator estimator(fabric, placed_ranks(fabric), space.model());
      estimator.can_place(own) && estimator.fits(own)) {
    winners_.push_back(simulate(fabric, space.workload(own), Folding::folded, workers_.progress()).jobs.front());
  }
}

Pace NetworkPlanner::known_pace_on(const Cluster& cluster, Pace slowest) const {
  const std::optional<JobResult> best = best_known_on(Fabric(cluster), slowest);
  return best ? pace_of(*best) : no_pace_limit;
}

std::optional<JobResult> NetworkPlanner::best_known_on(const Fabric& fabric, Pace slowest) const {
  const Model& model = std::get<TrainingJob>(workload_.work).model;
  const double correction = workload_.correction ? workload_.correction->factor : 1;
  StepEstimator estimator(fabric, placed_ranks(fabric), model, /*in_lockstep=*/true);
  std::vector<std::pair<Pace, std::size_t>> bounds;
  for (const JobResult& winner : winners_) {
    const StepFacts& facts = winner.training.value();
    bounds.emplace_back(correction * estimator.lower_bound(facts.training) / static_cast<double>(facts.samples),
                        bounds.size());
  }
  std::ranges::sort(bounds);
  std::optional<JobResult> best;
  for (auto bound = bounds.begin(); bound != bounds.end() && bound->first < slowest; ++bound) {
    const Workload workload{TrainingJob{model, winners_[bound->second].training.value().training},
                            workload_.correction};
    JobResult job = std::move(simulate(fabric, workload, Folding::folded, workers_.progress()).jobs.front());
    if (pace_of(job) < slowest) {
      slowest = pace_of(job);
      best = std::move(job);
    }
  }
  return best;
}

}  // namespace fabricsim
