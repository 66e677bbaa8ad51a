#include "workload/training/lone_times.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

namespace fabricsim::trainer {
namespace {

std::vector<Rank> group_at(const Hardware& hardware, int first, Grouping grouping) {
  std::vector<Rank> group(grouping.size);
  for (int member = 0; member < grouping.size; ++member) {
    group[member] = hardware.rank(first + member * grouping.stride);
  }
  return group;
}

}  // namespace

LoneTimes::KnownGroup& LoneTimes::group(const Setup& setup, int first, Grouping grouping) {
  const GroupName name{setup.hardware.arrangement(), in_lockstep_ ? setup.layout.stage_gpus() : 0, first,
                       grouping.stride, grouping.size};
  return groups_.try_emplace(name, KnownGroup{first, grouping}).first->second;
}

LoneTimes::Cost LoneTimes::cost(const Setup& setup, KnownGroup& known, const Collective& collective) {
  if (const auto found = known.costs.find(collective); found != known.costs.end()) {
    return found->second;
  }
  const Hardware& hardware = setup.hardware;
  const std::vector<Rank> group = group_at(hardware, known.first, known.grouping);
  const Traffic traffic = planner_.traffic(group, collective);
  if (!in_lockstep_ || hardware.fabric().domain_of(group.front()) == hardware.fabric().domain_of(group.back())) {
    return known.costs[collective] = {planner_.lone_time(group, traffic), traffic.sms};
  }
  Seconds total;
  for (const Phase& phase : traffic.phases) {
    const auto [rate, is_new] = known.shared_rates.try_emplace(phase.pattern);
    if (is_new) {
      rate->second = shared_rate(setup, known.first, known.grouping, phase.pattern);
    }
    total += phase_time(phase, rate->second);
  }
  return known.costs[collective] = {total, traffic.sms};
}

/// On the links of the group itself.
Bandwidth LoneTimes::shared_rate(const Setup& setup, int first, Grouping grouping, Pattern pattern) {
  const Hardware& hardware = setup.hardware;
  const int gpus = setup.layout.stage_gpus();
  const std::vector<Rank> own = group_at(hardware, first, grouping);
  const std::uint64_t shape = planner_.shape(own);
  std::vector<LinkLoad> loads;
  planner_.add_loads(own, pattern, loads);
  const std::size_t own_loads = loads.size();
  for (int place = first / gpus * gpus; place < (first / gpus + 1) * gpus; ++place) {
    if (place != first && (std::abs(grouping.stride) >= gpus || grouping.first_of(place) == place)) {
      if (const std::vector<Rank> other = group_at(hardware, place, grouping); planner_.shape(other) == shape) {
        planner_.add_loads(other, pattern, loads);
      }
    }
  }
  weights_.resize(hardware.fabric().link_count());
  for (const LinkLoad& load : loads) {
    weights_[load.link] += load.weight;
  }
  Bandwidth least(std::numeric_limits<double>::infinity());
  for (std::size_t index = 0; index < loads.size(); ++index) {
    if (const double weight = std::exchange(weights_[loads[index].link], 0); weight > 0 && index < own_loads) {
      least = std::min(least, hardware.fabric().capacity(loads[index].link) / weight);
    }
  }
  return least;
}

}  // namespace fabricsim::trainer
