#include "engine/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "core/argument.hpp"
#include "core/format.hpp"
#include "core/limits.hpp"
#include "engine/run_folded.hpp"
#include "engine/sampling/sampler.hpp"

namespace fabricsim {
namespace {

/// What may be spent, in spans, of which a few million run in a second.
struct Budget {
  Count whole = 0;        ///< on all replicas, without trying a sample
  Count sample = 0;       ///< on the slowest replicas, and as much again on their neighbours
  Count last_resort = 0;  ///< on all replicas, where the bracket stays wide
  Count least_gain = 0;   ///< a sample must be so many times smaller
};

Budget budget_of(Folding folding, Count tasks) {
  switch (folding) {
    case Folding::folded:
      return {600'000, std::max<Count>(1'250'000, 6 * tasks), std::max<Count>(2'000'000, 8 * tasks), 3};
    case Folding::sampled:
      return {0, std::max<Count>(1'250'000, 6 * tasks), 0, 0};
    default:
      return {20'000, std::max<Count>(20'000, 4 * tasks), 0, 2};
  }
}

/// Nothing where all replicas are to run.
std::optional<Timeline> run_a_sample(const Fabric& fabric, const TaskGraph& graph, const GroupTraffic& traffic,
                                     Symmetry& whole, Folding folding, const Progress& progress) {
  const Budget budget = budget_of(folding, graph.task_count());
  const auto all_fit = [&](Count spans) { return whole.folds_within(std::min(spans, limits::task_runs)); };
  if (all_fit(std::max(budget.whole, budget.least_gain * graph.task_count()))) {
    return std::nullopt;
  }
  const Replicas replicas(fabric, graph, traffic);
  if (replicas.kinds.count() == replicas.ranks.count()) {
    return std::nullopt;
  }
  Sampler sampler(fabric, graph, traffic, replicas);
  if (folding != Folding::fast_side) {
    sampler.add_suspects();
  }
  if (all_fit(budget.least_gain * sampler.spans(progress))) {
    return std::nullopt;
  }
  sampler.run_first(progress.part(0, 0.1));
  if (folding == Folding::fast_side) {
    return std::move(sampler).timeline();
  }
  sampler.find_slowest(budget.sample, progress.part(0.1, 0.3));
  if (sampler.shares_links()) {
    sampler.run_in_lockstep(progress.part(0.3, 0.4));
  }
  if (!sampler.sampling().is_bracketed()) {
    if (all_fit(budget.last_resort)) {
      return std::nullopt;
    }
    if (sampler.shares_links()) {
      sampler.run_with_neighbours(budget.sample, progress.part(0.4, 1));
    }
  }
  return std::move(sampler).timeline();
}

void require_working_gpus(const Fabric& fabric, const TaskGraph& graph) {
  for (const Team& team : fabric.cluster().degraded.empty() ? std::span<const Team>() : graph.teams()) {
    for (const Rank rank : team.ranks) {
      fabric.require_working(rank);
    }
  }
}

}  // namespace

Timeline run_graph(const Fabric& fabric, const TaskGraph& graph, Folding folding, const Progress& progress) {
  progress.check();
  if (folding == Folding::exact && fabric.rank_count() > limits::exact_gpus) {
    throw InputError(
        argument("exact"),
        fmt::format("the cluster has {}, past the limit of {}; leave it out, as folding gives the same answer",
                    counted(fabric.rank_count(), "GPU"), with_commas(limits::exact_gpus)));
  }
  require_working_gpus(fabric, graph);
  const GroupTraffic traffic = place_traffic(fabric, graph, folding == Folding::exact);
  Symmetry symmetry(graph, traffic, first_signatures(fabric, graph, traffic), progress);
  if (folding == Folding::exact) {
    symmetry.ignore();
  }
  if (folding != Folding::exact && folding != Folding::unsampled) {
    if (std::optional<Timeline> sampled = run_a_sample(fabric, graph, traffic, symmetry, folding, progress)) {
      return std::move(*sampled);
    }
  } else if (!symmetry.folds_within(limits::task_runs)) {
    throw LimitError(argument(folding == Folding::exact ? "exact" : "every-replica"),
                     too_many_runs(graph, symmetry.spans()) + "; leave it out");
  }
  return run_folded(fabric, graph, traffic, symmetry, progress);
}

}  // namespace fabricsim
