#include "engine/sharing/link_sharing.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>

#include "engine/sharing/simgrid_solver.hpp"

namespace fabricsim {
namespace {

/// One link's constraint: for each flow on it, the share of the link that a unit of the flow's rate takes.
using Constraint = std::vector<std::pair<int, double>>;

/// The links that the flows would overfill at their lone rates. Links that constrain alike count once.
std::set<Constraint> contested_links(const FlowNetwork& network, std::span<const Flow> flows) {
  std::vector<std::tuple<LinkId, int, double>> uses;
  for (int flow = 0; flow < std::ssize(flows); ++flow) {
    for (const LinkLoad& load : network.loads[flows[flow].loads]) {
      uses.emplace_back(load.link, flow, load.weight / network.capacities[load.link].value());
    }
  }
  std::sort(uses.begin(), uses.end());
  std::set<Constraint> contested;
  Constraint constraint;
  double demand = 0;
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const auto [link, flow, share] = uses[index];
    constraint.emplace_back(flow, share);
    demand += share * flows[flow].lone_rate.value();
    if (index + 1 == uses.size() || std::get<0>(uses[index + 1]) != link) {
      if (constraint.size() > 1 && demand > 1) {
        contested.insert(constraint);
      }
      constraint.clear();
      demand = 0;
    }
  }
  return contested;
}

/// SimGrid weighs a flow by how many times it crosses a link, and each crossing costs time. So shares become the
/// smallest whole numbers that are nearly in their ratio.
std::vector<int> crossing_counts(const Constraint& constraint) {
  constexpr double near_enough = 0.01;
  constexpr double most_crossings = 16384;
  const auto [least, most] = std::minmax_element(constraint.begin(), constraint.end(),
                                                 [](const auto& a, const auto& b) { return a.second < b.second; });
  const double finest_unit = most->second / most_crossings;
  std::vector<int> counts(constraint.size());
  for (int parts = 1;; ++parts) {
    const double unit = std::max(least->second / parts, finest_unit);
    double error = 0;
    for (std::size_t index = 0; index < counts.size(); ++index) {
      counts[index] = std::max(1, static_cast<int>(std::lround(constraint[index].second / unit)));
      error = std::max(error, std::abs(counts[index] * unit / constraint[index].second - 1));
    }
    if (error <= near_enough || unit == finest_unit) {
      return counts;
    }
  }
}

/// The capacity at which the rounded counts fill the link just when the true shares would, near these rates.
double matching_capacity(const Constraint& constraint, const std::vector<int>& counts,
                         const std::vector<double>& rates) {
  double rounded = 0;
  double exact = 0;
  for (std::size_t index = 0; index < constraint.size(); ++index) {
    rounded += counts[index] * rates[constraint[index].first];
    exact += constraint[index].second * rates[constraint[index].first];
  }
  return rounded / exact;
}

}  // namespace

Flow flow_of(const FlowNetwork& network, LoadVectorId loads, std::optional<Bandwidth> limit) {
  Flow flow{loads, limit.value_or(Bandwidth(std::numeric_limits<double>::infinity()))};
  for (const LinkLoad& load : network.loads[loads]) {
    flow.lone_rate = std::min(flow.lone_rate, network.capacities[load.link] / load.weight);
  }
  return flow;
}

std::vector<Bandwidth> fair_rates(const FlowNetwork& network, std::span<const Flow> flows) {
  // Each flow has a private link for its lone rate, and the contested links follow those.
  std::vector<double> rates;
  std::vector<std::vector<Crossing>> routes;
  for (const Flow& flow : flows) {
    routes.push_back({{static_cast<int>(rates.size()), 1}});
    rates.push_back(flow.lone_rate.value());
  }
  std::vector<double> capacities = rates;
  const std::set<Constraint> contested = contested_links(network, flows);
  std::vector<std::vector<int>> counts;
  for (const Constraint& constraint : contested) {
    counts.push_back(crossing_counts(constraint));
    for (std::size_t index = 0; index < constraint.size(); ++index) {
      routes[constraint[index].first].push_back({static_cast<int>(capacities.size()), counts.back()[index]});
    }
    capacities.push_back(0);
  }

  // Weights decide only which links are full, so once the capacities stop moving the rounding has left no error.
  constexpr int most_rounds = 50;
  constexpr double tolerance = 1e-12;
  for (int round = 0; round < most_rounds; ++round) {
    bool moved = false;
    std::size_t link = flows.size();
    for (const Constraint& constraint : contested) {
      const double capacity = matching_capacity(constraint, counts[link - flows.size()], rates);
      moved = moved || std::abs(capacity - capacities[link]) > tolerance * capacity;
      capacities[link++] = capacity;
    }
    if (!moved) {
      break;
    }
    rates = simgrid_rates(capacities, routes);
  }
  return {rates.begin(), rates.end()};
}

}  // namespace fabricsim
