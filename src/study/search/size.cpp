#include "study/search/size.hpp"

#include <algorithm>

#include "core/argument.hpp"
#include "model/architecture.hpp"
#include "study/search/size_search.hpp"

namespace fabricsim {
namespace {

Scenario checked_for_sizing(Scenario scenario, const SizeGoal& goal) {
  require_model(scenario);
  const Model& model = scenario.workload.model.value();
  Training& training = scenario.workload.training;
  if (!training.tokens) {
    throw InputError("training.tokens",
                     "missing, so the run has no end; add it, as in " + argument("set") + " training.tokens=15T");
  }
  if (const Prices& prices = scenario.operations.prices; goal.budget_usd && !prices.gpu_hour && !prices.node) {
    throw InputError(argument("budget"), "needs a price; give prices.gpu_hour to rent, or prices.node to buy");
  }
  if (!training.global_batch) {
    if (!architecture_of(model).has_sequences) {
      throw InputError("training.global_batch", "missing, and it decides how many GPUs help; add it");
    }
    check_model(model);
    const Count sequence = layout_of(model, {.sequence = training.sequence}, 1).sequence;
    training.global_batch = std::max<Count>(1, default_batch_tokens / sequence);
  }
  return scenario;
}

class Sizer {
 public:
  Sizer(const Scenario& scenario, const SizeGoal& goal, const SearchOptions& options, const Workers& workers)
      : operations_(scenario.operations),
        goal_(goal),
        search_(scenario, options, goal.most_gpus, workers),
        parameters_(parameter_count(search_.space().model())),
        node_usd_per_hour_(upkeep_of(search_.cluster_of(1), {}, operations_).usd_per_hour.value_or(0)) {
    const LayoutSpace& space = search_.space();
    const Count batch = space.job().training.global_batch.value();
    const Count samples = ceil_div(space.job().training.tokens.value(), space.sequence());
    samples_ = static_cast<double>(space.options().batch_tolerance > 0 ? samples : round_up(samples, batch));
  }

  Sizing run(const Workers& workers) {
    Sizing sizing{.goal = goal_, .global_batch = search_.space().job().training.global_batch.value()};
    const auto in_time = [&](const Campaign& one) { return is_in_time(one) && is_affordable(one); };
    const auto pace_in_time = [&](int nodes) {
      return std::min(pace_for(goal_.deadline.value(), nodes), affordable_pace(nodes));
    };
    if (goal_.deadline) {
      sizing.choice = search_.smallest(1, pace_in_time, in_time, workers.part(0, 0.6));
    }
    if (!sizing.choice) {
      sizing.choice = fastest_affordable(workers.part(0, 0.8));
    }
    if (!sizing.choice && goal_.budget_usd) {
      sizing.choice = cheapest(workers.part(0, 0.8));
    }
    if (!sizing.choice) {
      if (const std::optional<LimitError>& error = search_.past_limit().first) {
        throw LimitError(*error);
      }
      sizing.near_miss = search_.near_miss();
      return sizing;
    }
    search_.past_limit().add_caution_to(sizing.choice->job);
    sizing.feasible = in_time(*sizing.choice);
    sizing.frontier = frontier_around(*sizing.choice, workers.part(0.8, 1));
    return sizing;
  }

 private:
  bool is_in_time(const Campaign& one) const { return !goal_.deadline || one.run.value().time <= *goal_.deadline; }
  bool is_affordable(const Campaign& one) const { return !goal_.budget_usd || one.run.value().usd <= goal_.budget_usd; }

  /// The run's time over its pace.
  double stretch(int nodes) const {
    const Count gpus = Count{nodes} * search_.node_gpus();
    return samples_ / goodput_of(operations_.failures, operations_.checkpoints, gpus, parameters_).useful;
  }

  Pace pace_for(Seconds time, int nodes) const {
    constexpr double rounding = 1 + 1e-12;
    return rounding * time / stretch(nodes);
  }

  /// As if the network were free, so that no layout within the budget is lost.
  Pace affordable_pace(int nodes) const {
    return goal_.budget_usd ? pace_for(*goal_.budget_usd / (nodes * node_usd_per_hour_) * hour, nodes) : no_pace_limit;
  }

  std::optional<Campaign> fastest_affordable(const Workers& workers) {
    return search_.least([&](int nodes) { return stretch(nodes); }, 0,
                         [&](int nodes) { return affordable_pace(nodes); },
                         [&](const Campaign& one) { return is_affordable(one); }, workers);
  }

  /// In node-hours. A cluster with two samples for each GPU is efficient and quick to simulate, so it goes first
  /// and rules out most others.
  std::optional<Campaign> cheapest(const Workers& workers) {
    const auto weight = [&](int nodes) { return nodes * stretch(nodes); };
    const Count gpus = std::min<Count>(search_.space().job().training.global_batch.value() / 2, goal_.most_gpus);
    const auto likely = static_cast<int>(std::max<Count>(1, gpus / search_.node_gpus()));
    const std::optional<Campaign> first = search_.best_on(likely, no_pace_limit, workers.part(0, 0.2));
    const Seconds to_beat = first ? weight(likely) * pace_of(first->job) / (1 + cheapest_slack) : no_pace_limit;
    const std::optional<Campaign> better = search_.least(
        weight, cheapest_slack, [&](int nodes) { return to_beat / weight(nodes); },
        [](const Campaign&) { return true; }, workers.part(0.2, 1));
    return better ? better : first;
  }

  /// Plans the powers of two from an eighth of the choice to four times it.
  std::vector<Campaign> frontier_around(const Campaign& choice, const Workers& workers) {
    const Count chosen = choice.upkeep.nodes;
    std::vector<int> sizes;
    for (int nodes = 1; nodes <= 4 * chosen; nodes *= 2) {
      if (8 * Count{nodes} >= chosen && nodes != chosen) {
        sizes.push_back(nodes);
      }
    }
    std::vector<Campaign> points{choice};
    for (std::size_t index = 0; index < sizes.size(); ++index) {
      // A larger cluster is of interest only where it is faster.
      Pace slowest = no_pace_limit;
      for (const Campaign& other : points) {
        if (other.upkeep.nodes < sizes[index]) {
          slowest = std::min(slowest, pace_for(other.run.value().time, sizes[index]));
        }
      }
      if (auto point = search_.best_on(sizes[index], slowest, workers.piece(index, sizes.size()), cheapest_slack)) {
        points.push_back(std::move(*point));
      }
    }
    const auto figures = [](const Campaign& one) {
      return std::pair(one.run.value().time, one.run.value().usd.value_or(one.run.value().gpu_hours));
    };
    std::vector<Campaign> frontier;
    std::copy_if(points.begin(), points.end(), std::back_inserter(frontier), [&](const Campaign& point) {
      return point.upkeep.nodes == chosen || std::none_of(points.begin(), points.end(), [&](const Campaign& other) {
               return figures(other).first < figures(point).first && figures(other).second < figures(point).second;
             });
    });
    std::sort(frontier.begin(), frontier.end(),
              [](const Campaign& a, const Campaign& b) { return a.upkeep.nodes < b.upkeep.nodes; });
    return frontier;
  }

  Operations operations_;
  SizeGoal goal_;
  SizeSearch search_;
  Count parameters_;
  double node_usd_per_hour_;
  double samples_ = 0;  ///< in the whole run
};

}  // namespace

Sizing size_cluster(const Scenario& scenario, const SizeGoal& goal, const SearchOptions& options,
                    const Workers& workers) {
  return Sizer(checked_for_sizing(scenario, goal), goal, options, workers).run(workers);
}

}  // namespace fabricsim
