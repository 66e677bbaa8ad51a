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

Seconds LoneTimes::time(const Setup& setup, int first, Grouping grouping, const Collective& collective) {
  const Hardware& hardware = setup.hardware;
  const GroupName name{hardware.arrangement(), in_lockstep_ ? setup.layout.stage_gpus() : 0, first, grouping.stride,
                       grouping.size};
  const std::pair key{name, collective};
  if (const auto found = times_.find(key); found != times_.end()) {
    return found->second;
  }
  const std::vector<Rank> group = group_at(hardware, first, grouping);
  const Traffic traffic = planner_.traffic(group, collective);
  if (!in_lockstep_ || hardware.fabric().domain_of(group.front()) == hardware.fabric().domain_of(group.back())) {
    return times_[key] = planner_.lone_time(group, traffic);
  }
  Seconds total;
  for (const Phase& phase : traffic.phases) {
    const auto [rate, is_new] = shared_rates_.try_emplace({name, phase.pattern});
    if (is_new) {
      rate->second = shared_rate(setup, first, grouping, phase.pattern);
    }
    total += phase_time(phase, rate->second);
  }
  return times_[key] = total;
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
