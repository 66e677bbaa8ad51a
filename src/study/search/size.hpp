#pragma once

#include <optional>
#include <vector>

#include "study/cost/run_cost.hpp"
#include "study/search/layout_search.hpp"

namespace fabricsim {

/// At least one of a deadline and a budget.
struct SizeGoal {
  std::optional<Seconds> deadline;
  std::optional<double> budget_usd;
  int most_gpus = 131'072;
};

/// The batch of a job that gives none, which would otherwise grow with the cluster: Llama 2's 4M tokens.
inline constexpr Count default_batch_tokens = Count{1} << 22;

/// Small clusters all cost much the same and are slow to simulate, so the cheapest is found only to within this share.
/// So are the layouts of the sizes around the choice, where they are slow to simulate.
inline constexpr double cheapest_slack = 0.05;

struct Sizing {
  SizeGoal goal;
  bool feasible = false;
  /// The smallest cluster that meets the deadline; with a budget alone, the fastest within it. If none is feasible,
  /// the fastest possible (within the budget, if any is), or else the cheapest. Nothing if no layout fits in memory.
  std::optional<Campaign> choice;
  /// By size, with the choice among them: smaller and larger clusters that no other beats in both time and cost.
  std::vector<Campaign> frontier;
  std::optional<NearMiss> near_miss;
  Count global_batch = 0;
};

Sizing size_cluster(const Scenario& scenario, const SizeGoal& goal, const SearchOptions& options,
                    const Workers& workers);

}  // namespace fabricsim
